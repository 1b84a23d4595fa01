files:
  models.md: |
    # Orvelo owner's manual: know your bike

    Congratulations on your new Orvelo. The frame number, which you will need whenever you write to us, is stamped under the bottom bracket. The sticker on the seat tube shows only the paint code, although it is often mistaken for something more important.

    ## Wren

    The Wren is our everyday town bike, with a rear hub motor and an eight-speed chain drive. It weighs 23.4 kg with the battery fitted. Rider and luggage together must not exceed 120 kg. It is supplied with the Slim battery, and its rack has not been approved for child seats.

    ## Wren Plus

    The Wren Plus looks much the same but has a mid motor and a carbon belt, which never needs oil. It weighs 26.1 kg ready to ride and carries a combined load of up to 140 kg. The Tour battery comes as standard. A child seat may be clamped to the rack, provided you also fit the spoke guard.

    ## Oxbow cargo bike

    The Oxbow has a front box with two belted places and leaves the factory with the Haul battery. Practise with the box empty first, because the long steering linkage feels odd for a mile or two.

    ## In the carton

    - a mains charger
    - two battery keys
    - a pair of pedals
    - a 5 mm hex wrench
  battery.md: |
    # Battery and charging

    | Battery | Capacity | Typical range | Full charge | Replacement price |
    |---|---|---|---|---|
    | Slim | 360 Wh | 55 km | 3.5 hours | £379 |
    | Tour | 540 Wh | 90 km | 5 hours | £529 |
    | Haul | 720 Wh | 70 km | 6.5 hours | £695 |

    ## Everyday charging

    There is no need to run the cells flat before topping up, and you can charge the pack on or off the bike. Connect the lead to the battery first and to the wall second. The lamp on the charger glows amber while it is working and turns steady green when it has finished. After a frosty ride, let the pack stand indoors for an hour, since charging cold cells permanently reduces their capacity.

    ## Long-term storage

    If the bike will stand idle for more than a month, leave the pack at about 60 per cent. Keep it somewhere dry, between 10 and 20 °C, and check the level every eight weeks. A pack left alone for 90 days goes into deep sleep. To wake it, hold the button on the casing for ten seconds with the charger connected.

    ## Never

    - charge with another maker's power supply
    - open the casing
    - leave the pack charging in an escape route
    - put a dead pack in household rubbish

    Any Orvelo dealer will take exhausted packs for recycling free of charge.
  riding.md: |
    # On the road

    ## Assistance

    The plus and minus buttons step through Eco, Town and Climb. In all three the motor cuts out at 25 km/h, though nothing stops you pedalling faster by your own effort. For pushing the bike up a ramp, hold the minus button and it will creep along at 6 km/h. Keep your feet off the pedals when switching on, because the torque sensor sets its zero point during those first seconds.

    Rain will do the electrics no harm. Fords and floods are another matter, and water should never reach the axles.

    ## Display

    The screen switches itself off after seven minutes without movement. To clear the trip distance, press plus and minus together for three seconds. A USB-C socket under the rubber flap will power a phone. When the motor stops for lack of charge, a reserve keeps the lamps lit for roughly two hours.

    ## Fault codes

    | Code | Meaning | What to do |
    |---|---|---|
    | E04 | Speed sensor signal lost | Realign the spoke magnet |
    | E11 | Motor too hot | Rest the bike for 20 minutes |
    | E14 | Poor battery contact | Wipe the terminals dry |
    | E41 | Controller failure | Stop riding and see a dealer |
  care.md: |
    # Looking after it

    ## Before each ride

    1. Squeeze both brake levers.
    2. Check that the axles are tight.
    3. Look for glass in the tread.

    ## Adjustments

    Inflate the tyres to 3.5 bar on either Wren and to 4 bar on the Oxbow. The seat clamp is tightened to 6 Nm, the stem bolts to 8 Nm and the pedals to 35 Nm. Remember that the left pedal has a reverse thread. Brake pads are due for replacement when less than 1 mm of lining remains, which in a hilly town may be surprisingly soon.

    ## Cleaning and transport

    Use a bucket, a soft brush and mild soap. Pressure washers are forbidden, as the jet drives water past the seals and into the bearings. Take the battery out before loading the bike on a car carrier, and let it travel in the boot.

    ## Servicing

    Cables stretch and spokes settle on any new bicycle. The first inspection is free and falls due after 300 km or three months, whichever comes sooner. From then on, book a service every 2,000 km. Firmware can be updated only by a dealer, not at home.
  warranty.md: |
    # Warranty and support

    We guarantee the frame for six years, the motor for three years and the battery for two years or 600 full cycles. Register within 45 days of purchase and we add a year to the frame cover. The guarantee is not tied to the first owner and passes on with the bike, as long as the receipt goes with it. Fitting a speed tuning kit ends all cover immediately.

    ## Outside the guarantee

    - worn tyres, chains and pads
    - damage from racing or jumps
    - use for paid courier work
    - paint faded by sunlight

    ## Who handles what

    Start with the shop that sold you the bike. If that shop has closed, your claim goes to the Rider Desk. Lost keys are supplied by our partner Tallin Locks, who will want the four-digit number on the key tag. We aim to decide every claim within ten working days.

    ## Contacts

    The Rider Desk answers on 01632 960 418, weekdays from nine to five. Trade customers should ring 01632 960 481 instead. Tallin Locks takes orders at spares@tallinlocks.example and usually posts them the next day.

    ## Ordering parts

    We keep spares for at least seven years after a model is discontinued. Mudguards, grips and stands can be sent straight to your home, but anything with a cable attached is delivered to a dealer for fitting. Have the year of manufacture to hand, as small details change from one season to the next.
questions:
- {kind: direct, question: "Where is the frame number stamped?", answer: "under the bottom bracket", evidence: ["stamped under the bottom bracket"]}
- {kind: direct, question: "stem bolts Nm", answer: "8 Nm", evidence: ["the stem bolts to 8 Nm"]}
- {kind: direct, question: "When are brake pads due for replacement?", answer: "when less than 1 mm of lining remains", evidence: ["Brake pads are due for replacement"]}
- {kind: direct, question: "How long is the motor guaranteed for?", answer: "three years", evidence: ["the motor for three years"]}
- {kind: paraphrase, question: "what's the top speed with electric help", answer: "25 km/h", evidence: ["the motor cuts out at"]}
- {kind: paraphrase, question: "I'm putting my e-bike away for the winter. How full should the battery be?", answer: "about 60 per cent", evidence: ["stand idle for more than a month"]}
- {kind: paraphrase, question: "How much air goes in the cargo model's wheels?", answer: "4 bar", evidence: ["4 bar on the Oxbow"]}
- {kind: paraphrase, question: "How long will my lights keep working once the battery dies?", answer: "roughly two hours", evidence: ["a reserve keeps the lamps lit"]}
- {kind: paraphrase, question: "Where do I get rid of an old battery?", answer: "Any Orvelo dealer", evidence: ["take exhausted packs for recycling"]}
- {kind: paraphrase, question: "walk mode pace", answer: "6 km/h", evidence: ["it will creep along"]}
- {kind: paraphrase, question: "What should I wash the mud off with?", answer: "a bucket, a soft brush and mild soap", evidence: ["a soft brush and mild soap"]}
- {kind: paraphrase, question: "When should a just-bought bike go in for its initial check-up?", answer: "after 300 km or three months, whichever comes sooner", evidence: ["The first inspection is free"]}
- {kind: paraphrase, question: "How soon will I hear whether my warranty repair is approved?", answer: "within ten working days", evidence: ["We aim to decide every claim"]}
- {kind: chain, question: "How far does the battery that comes with the Oxbow go?", answer: "70 km", evidence: ["leaves the factory with the Haul battery", "720 Wh"]}
- {kind: chain, question: "The shop I bought from has closed. What number do I call about a claim?", answer: "01632 960 418", evidence: ["If that shop has closed", "The Rider Desk answers on"]}
- {kind: chain, question: "What address do I email if I've lost my keys?", answer: "spares@tallinlocks.example", evidence: ["Lost keys are supplied by our partner", "Tallin Locks takes orders at"]}
- {kind: table, question: "what does E14 mean", answer: "Poor battery contact", evidence: ["Poor battery contact"]}
- {kind: table, question: "Which code shows an overheated motor?", answer: "E11", evidence: ["Motor too hot"]}
- {kind: table, question: "What does a new Tour battery cost?", answer: "£529", evidence: ["540 Wh"]}
- {kind: how, question: "How do I get a battery out of deep sleep?", answer: "hold the button on the casing for ten seconds with the charger connected", evidence: ["hold the button on the casing"]}
- {kind: how, question: "Why shouldn't I stand on the pedals while turning the bike on?", answer: "because the torque sensor sets its zero point during those first seconds", evidence: ["torque sensor sets its zero point"]}
- {kind: how, question: "how do i reset the trip counter", answer: "press plus and minus together for three seconds", evidence: ["To clear the trip distance"]}
- {kind: how, question: "Why is a pressure washer bad for the bike?", answer: "the jet drives water past the seals and into the bearings", evidence: ["Pressure washers are forbidden"]}
- {kind: list, question: "What comes in the box with the bike?", answer: ["a mains charger", "two battery keys", "a pair of pedals", "a 5 mm hex wrench"], evidence: ["a mains charger", "two battery keys", "a pair of pedals", "a 5 mm hex wrench"]}
- {kind: list, question: "What checks should I do before setting off?", answer: ["Squeeze both brake levers", "Check that the axles are tight", "Look for glass in the tread"], evidence: ["Squeeze both brake levers", "Check that the axles are tight", "Look for glass in the tread"]}
- {kind: list, question: "What does the warranty exclude?", answer: ["worn tyres, chains and pads", "damage from racing or jumps", "use for paid courier work", "paint faded by sunlight"], evidence: ["worn tyres, chains and pads", "damage from racing or jumps", "use for paid courier work", "paint faded by sunlight"]}
- {kind: like, question: "How heavy is the Wren?", answer: "23.4 kg with the battery fitted", evidence: ["It weighs 23.4 kg"]}
- {kind: like, question: "How heavy is the Wren Plus?", answer: "26.1 kg ready to ride", evidence: ["It weighs 26.1 kg"]}
- {kind: yesno, question: "Is it OK to ride in wet weather?", answer: "yes", evidence: ["Rain will do the electrics no harm"]}
- {kind: yesno, question: "If I buy one second-hand with its receipt, am I still under warranty?", answer: "yes", evidence: ["not tied to the first owner"]}
- {kind: yesno, question: "can I charge my mobile from the display", answer: "yes", evidence: ["will power a phone"]}
- {kind: yesno, question: "Can I recharge a battery that is still half full?", answer: "yes", evidence: ["no need to run the cells flat"]}
- {kind: yesno, question: "Can I use a third-party charger?", answer: "no", evidence: ["charge with another maker's power supply"]}
- {kind: yesno, question: "Can I install new firmware myself?", answer: "no", evidence: ["updated only by a dealer"]}
- {kind: yesno, question: "Do I have to lubricate the belt on the Wren Plus?", answer: "no", evidence: ["which never needs oil"]}
- {kind: yesno, question: "Will the warranty pay for a sun-bleached frame finish?", answer: "no", evidence: ["paint faded by sunlight"]}
- {kind: silent, question: "Can the display be switched to miles?", answer: ""}
- {kind: silent, question: "Is the Wren approved for towing a trailer?", answer: ""}
- {kind: silent, question: "do I get a loan bike during a warranty claim", answer: ""}
- {kind: silent, question: "Does the battery recharge when I brake?", answer: ""}
- {kind: unanswerable, question: "How much does the Oxbow weigh?", answer: ""}
- {kind: unanswerable, question: "What does the 2,000 km service cost?", answer: ""}
- {kind: unanswerable, question: "axle nut torque", answer: ""}
- {kind: unanswerable, question: "What does a flashing red lamp on the charger mean?", answer: ""}
