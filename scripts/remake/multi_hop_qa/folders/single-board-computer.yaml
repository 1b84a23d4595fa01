files:
  overview.md: |
    # Pipit 3 hardware overview

    ## Models

    Both models use a quad-core processor clocked at 1.8 GHz and share one circuit board. The Pipit 3 has 2 GB of RAM and relies on a microSD card. The Pipit 3S has 8 GB of RAM and adds 32 GB of eMMC. Memory is soldered down and cannot be upgraded later. We intend to keep both in production until at least January 2032.

    ## Mechanical

    The board measures 88 by 58 mm and weighs 47 grams. Its four corner holes take M2.5 screws. Leave 3 mm of clearance underneath, as the card socket stands proud of the other parts. Cases made for the Pipit 2 do not fit, because the Ethernet jack has swapped sides.

    ## In the box

    - a stick-on aluminium heatsink
    - a wireless antenna
    - four nylon standoffs

    ## Connectors

    | Label | Function | Location |
    |---|---|---|
    | J2 | 40-pin expansion | top edge |
    | J5 | camera ribbon | between the HDMI and audio sockets |
    | J8 | three-pin UART | beside the reset button |
    | J11 | four-pin PWM | lower left corner |
  power.md: |
    # Power and cooling

    ## Supply

    Use a USB-C adapter rated for 5 V at 4 A. The board idles at around 2.1 W and peaks near 11 W before peripherals are counted. The USB ports share a budget of 1.4 A, so spinning disks generally need a powered hub. Most mystery reboots reported to us turn out to be thin cables.

    Power over Ethernet is not built in, but works with the optional Perch add-on. Never connect USB-C power while the Perch is supplying the board.

    ## Temperature

    The processor slows itself at 82 °C and shuts down at 100 °C. The board is rated for surroundings of 0 to 55 °C. No fan is needed for ordinary desktop use. For sustained loads, plug a 5 V fan into J11, and the firmware will start it at 62 °C.

    ## Clock battery

    A CR1220 cell keeps the time while the board is unplugged, typically for about three years. Rechargeable cells are of no benefit, as there is no charging circuit.
  gpio.md: |
    # Expansion header

    ## Electrical limits

    Of the 40 pins, 26 are general purpose. All signals use 3.3 V logic and are not 5 V tolerant. Each pin can source up to 12 mA, with no more than 80 mA across the whole header. To drive a motor or relay, switch it through a transistor with a flyback diode across the coil.

    Pins 27 and 28 should be left free because the firmware reads add-on identification from them during start-up. The two analogue inputs have 12-bit resolution and accept 0 to 1.8 V.

    ## Buses

    The I2C bus on pins 3 and 5 already has pull-up resistors fitted, so you need not add your own. It runs at 400 kHz by default. SPI is off until enabled in board.cfg and is reliable up to 48 MHz with short wires.

    ## Camera

    The camera attaches to J5 with the contacts facing the Ethernet jack. Always remove power first. Ribbons longer than 30 cm tend to produce a speckled picture.
  boot.md: |
    # Booting and recovery

    ## Boot order

    The loader tries each source in turn and takes the first with a valid image:

    1. the microSD slot
    2. onboard eMMC where fitted
    3. USB mass storage
    4. a TFTP server on the network

    Cards of up to 512 GB have been tested. A first start takes about two minutes while the file system expands, so don't pull the plug too soon.

    ## Status light

    | Pattern | Meaning |
    |---|---|
    | Steady green | running normally |
    | Two amber flashes | no bootable image |
    | Four amber flashes | memory test failed |
    | Pulsing red | supply voltage too low |

    ## Serial console

    The debug console is brought out on J8 at 921600 baud. Connect ground, transmit and receive only. It prints from the moment power is applied, well before anything reaches the screen.

    ## Recovering a dead loader

    A failed update cannot do permanent harm, since the recovery code lives in read-only memory. To enter recovery mode, hold the MASK button for five seconds while connecting the board to a computer. Then write a fresh loader with the pipit-revive utility. Your files are left untouched.
  support.md: |
    # Errata and warranty

    ## Known problems

    The revision letter is printed under the barcode label. On revision B, wireless range drops when the display runs at 4K, because the HDMI clock interferes with the 2.4 GHz band. Moving to a 5 GHz network avoids it, and revision C adds a shield.

    ## Returns

    Boards are guaranteed for 24 months from purchase. Contact the shop you bought from first, quoting the serial number. If they have ceased trading, write to repairs@pipit.example. Soldering to the header pads does not void your cover.

    ### Not covered

    - Damage from overclocking
    - Corrosion caused by liquids
    - Snapped ribbon latches

    ## Design files

    Schematics are published as PDFs, along with a 3D model for enclosure designers. The board layout files are not released.
  peripherals.md: |
    # Displays, storage and radio

    ## Video output

    The HDMI socket drives one monitor at up to 60 frames per second. If nothing is attached at start-up, the output falls back to 1280 by 720 and stays there until the next restart. Some older televisions report their capabilities wrongly and show a black border or no picture at all. In that case, set the mode by hand and try a shorter lead before suspecting the board.

    ## Solid-state drives

    An M.2 socket on the underside accepts NVMe drives in the 2242 length. It has a single PCIe lane, so expect about 420 MB/s regardless of what the drive's packaging promises. SATA modules will physically go in but are not detected. Double-sided drives press against the components beneath them and should be avoided, and the retaining screw needs to be only finger tight.

    ## Fitting the antenna

    The tiny coaxial plug is good for perhaps thirty insertions. Line it up squarely and press straight down with a fingernail until it clicks, since pushing at an angle will crush the socket. Inside a metal enclosure, route the lead to the outside. Set your country before first use, or the radio will confine itself to the few channels that are legal everywhere.

    ## Handling

    Hold the board by its edges and touch something earthed beforehand, particularly in dry weather. Do not run it on a conductive surface. That includes the silvery bag it arrived in, which catches out a surprising number of experienced people.
questions:
- {kind: direct, question: "What baud rate is the debug console?", answer: "921600 baud", evidence: ["at 921600 baud"]}
- {kind: direct, question: "How much current can each pin source?", answer: "up to 12 mA", evidence: ["source up to 12 mA"]}
- {kind: direct, question: "analogue input resolution", answer: "12-bit", evidence: ["inputs have 12-bit resolution"]}
- {kind: direct, question: "Where is the revision letter printed?", answer: "under the barcode label", evidence: ["printed under the barcode label"]}
- {kind: paraphrase, question: "What are the Pipit's dimensions?", answer: "88 by 58 mm", evidence: ["measures 88 by 58 mm"]}
- {kind: paraphrase, question: "which bolts do I need for mounting", answer: "M2.5 screws", evidence: ["holes take M2.5 screws"]}
- {kind: paraphrase, question: "We're designing a product around this. How long will it be manufactured?", answer: "until at least January 2032", evidence: ["until at least January 2032"]}
- {kind: paraphrase, question: "What kind of charger should I buy?", answer: "a USB-C adapter rated for 5 V at 4 A", evidence: ["Use a USB-C adapter"]}
- {kind: paraphrase, question: "How hot does the CPU get before throttling?", answer: "82 °C", evidence: ["The processor slows itself"]}
- {kind: paraphrase, question: "How much electricity does it draw when doing nothing?", answer: "around 2.1 W", evidence: ["idles at around 2.1 W"]}
- {kind: paraphrase, question: "RTC coin battery type", answer: "CR1220", evidence: ["A CR1220 cell keeps the time"]}
- {kind: paraphrase, question: "How long does the warranty last?", answer: "24 months from purchase", evidence: ["guaranteed for 24 months"]}
- {kind: paraphrase, question: "My retailer went bust. Who do I email about a faulty unit?", answer: "repairs@pipit.example", evidence: ["If they have ceased trading"]}
- {kind: chain, question: "Where on the board is the connector for the fan?", answer: "lower left corner", evidence: ["plug a 5 V fan into J11", "lower left corner"]}
- {kind: chain, question: "Whereabouts on the board do I find the debug console header?", answer: "beside the reset button", evidence: ["brought out on J8", "beside the reset button"]}
- {kind: chain, question: "What does the light look like when the loader finds no valid image on any source?", answer: "Two amber flashes", evidence: ["The loader tries each source in turn", "no bootable image"]}
- {kind: table, question: "What does a pulsing red light mean?", answer: "supply voltage too low", evidence: ["supply voltage too low"]}
- {kind: table, question: "Which LED pattern shows a failed memory test?", answer: "Four amber flashes", evidence: ["memory test failed"]}
- {kind: table, question: "what is J2 for", answer: "40-pin expansion", evidence: ["40-pin expansion"]}
- {kind: how, question: "How do I get into recovery mode?", answer: "hold the MASK button for five seconds while connecting the board to a computer", evidence: ["hold the MASK button"]}
- {kind: how, question: "Why shouldn't I use pins 27 and 28?", answer: "because the firmware reads add-on identification from them during start-up", evidence: ["reads add-on identification"]}
- {kind: how, question: "How should I wire up a relay?", answer: "switch it through a transistor with a flyback diode across the coil", evidence: ["switch it through a transistor"]}
- {kind: how, question: "Why does Wi-Fi get worse with my 4K monitor?", answer: "because the HDMI clock interferes with the 2.4 GHz band", evidence: ["the HDMI clock interferes"]}
- {kind: list, question: "What comes with the board?", answer: ["a stick-on aluminium heatsink", "a wireless antenna", "four nylon standoffs"], evidence: ["a stick-on aluminium heatsink", "a wireless antenna", "four nylon standoffs"]}
- {kind: list, question: "Which devices can the Pipit boot from?", answer: ["the microSD slot", "onboard eMMC where fitted", "USB mass storage", "a TFTP server on the network"], evidence: ["the microSD slot", "onboard eMMC where fitted", "USB mass storage", "a TFTP server on the network"]}
- {kind: list, question: "What does the warranty exclude?", answer: ["Damage from overclocking", "Corrosion caused by liquids", "Snapped ribbon latches"], evidence: ["Damage from overclocking", "Corrosion caused by liquids", "Snapped ribbon latches"]}
- {kind: like, question: "How much RAM does the Pipit 3 have?", answer: "2 GB", evidence: ["The Pipit 3 has 2 GB"]}
- {kind: like, question: "How much RAM does the Pipit 3S have?", answer: "8 GB", evidence: ["The Pipit 3S has 8 GB"]}
- {kind: yesno, question: "Can I run it fanless as an everyday desktop?", answer: "yes", evidence: ["No fan is needed"]}
- {kind: yesno, question: "Am I still under warranty after soldering wires to the header pads?", answer: "yes", evidence: ["does not void your cover"]}
- {kind: yesno, question: "are there I2C pull-ups on the board", answer: "yes", evidence: ["already has pull-up resistors fitted"]}
- {kind: yesno, question: "Will my data survive reflashing the loader?", answer: "yes", evidence: ["Your files are left untouched"]}
- {kind: yesno, question: "Can I feed a 5 V sensor signal straight into a GPIO?", answer: "no", evidence: ["are not 5 V tolerant"]}
- {kind: yesno, question: "Can I reuse my Pipit 2 enclosure?", answer: "no", evidence: ["the Pipit 2 do not fit"]}
- {kind: yesno, question: "I broke the latch on the ribbon connector. Is that under warranty?", answer: "no", evidence: ["Snapped ribbon latches"]}
- {kind: yesno, question: "Is SPI active out of the box?", answer: "no", evidence: ["SPI is off until enabled"]}
- {kind: silent, question: "Does the Ethernet port support wake-on-LAN?", answer: ""}
- {kind: silent, question: "Can the status light be turned off?", answer: ""}
- {kind: silent, question: "does the audio socket take a microphone", answer: ""}
- {kind: silent, question: "Is return postage refunded on a warranty claim?", answer: ""}
- {kind: unanswerable, question: "How much does the Perch add-on cost?", answer: ""}
- {kind: unanswerable, question: "What is the highest camera resolution supported?", answer: ""}
- {kind: unanswerable, question: "When did revision C start shipping?", answer: ""}
- {kind: unanswerable, question: "How fast is the eMMC on the 3S?", answer: ""}
