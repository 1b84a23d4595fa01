files:
  bins.md: |
    # Bins and collections

    Eastwold City Council collects from about 94,000 homes. Put your bins at the edge of your property by 6.30am on collection day and take them back in by the evening. Crews will not empty a bin if its lid is open, because it can jam the lifting arm on the lorry.

    | Container | What it is for | Collected |
    |---|---|---|
    | Grey bin | general rubbish | every three weeks |
    | Blue bin | mixed recycling | fortnightly |
    | Brown bin | garden waste | monthly |
    | Green caddy | food scraps | weekly |

    ## Recycling

    Rinse containers and put them in loose. You do not need to remove labels, and empty aerosols are fine.

    ### Keep these out of the blue bin

    - polystyrene packaging
    - drinking glasses
    - shredded paper
    - greasy pizza boxes

    ## Missed collections

    Report a missed bin within two working days. We will come back for it within four working days, unless the crew recorded that it was contaminated or not out. If roadworks blocked your street, leave the bin where it is and we will try again without being asked.

    ## Extra help

    Households of six or more people can ask for a larger grey bin. If age or disability means you cannot move your bins, the crew can fetch them from your door. These assisted collections are arranged by the Neighbourhood Support team. A stolen or damaged bin costs £28 to replace, although caddies are free.
  large-items.md: |
    # Large items and recycling centres

    ## Bulky collections

    We charge £34 for up to three items and £9 for each extra one. People who receive council tax support get one free collection a year. Leave items outside the night before, and cover sofas and mattresses, as they become too heavy to lift when they are wet. Our staff cannot come into your home. You can cancel for a full refund until noon on the previous working day.

    ## Recycling centres

    Mill Road centre is open from 8am to 6pm and is closed on Wednesdays. Mill Road North centre, beyond the ring road, is open from 10am to 4pm and is closed on Mondays. Cars do not need to book at either site, but bring something that shows your address. Vans need a free pass, which allows 12 visits a year. Waste from a business is not accepted at either centre.

    ## Hazardous waste

    Asbestos is taken by appointment only. Dampen the sheets, wrap them in two layers of thick plastic and seal the joins with tape. Never put batteries in any bin, as they start fires when they are crushed. Unwanted medicines should go back to a pharmacy.

    ## Fly-tipping

    Dumped waste on public land is investigated by Environmental Enforcement. The fixed penalty is £450, reduced to £300 if it is paid within ten days. Do not open any bags yourself.
  parking.md: |
    # Parking permits

    ## Residents

    You can apply if your main home is inside a controlled zone. Each address can hold a maximum of two permits. A permit does not guarantee a space outside your house. Permits are digital, so there is nothing to display in the windscreen.

    | Zone | Yearly price | Controlled hours |
    |---|---|---|
    | Cathedral | £148 | 8am to 8pm |
    | Riverside | £96 | 9am to 5pm |
    | Station Fields | £72 | 10am to midday |

    Fully electric cars pay half price. Motorcycles can use residents' bays without a permit. When you apply you will need to upload:

    - the vehicle registration document
    - a recent utility bill
    - your motor insurance schedule

    ## Changes

    If you change your car, sign in to your parking account and enter the new number plate before you park it on the street. If you move away, we refund any complete months that are left, less a £10 administration fee.

    ## Visitors

    Visitor vouchers cost £1.80 a day, and each household may buy 80 a year. Tradespeople working at your home should buy a contractor waiver at £7 a day instead. You have 28 days to challenge a parking ticket.
  street-licences.md: |
    # Skips, scaffolding and street events

    ## Skips

    A skip on the road needs a licence, but one on your own drive does not. The skip company must apply, and we cannot take applications from householders. A licence costs £58 and lasts 14 days. Skips must be lit at night and kept at least 15 metres from a junction.

    ## Scaffolding

    Scaffolding over a pavement costs £175 for each 28 days. The contractor must hold public liability insurance of £10 million and leave a clear width of 1.2 metres for pedestrians. Every structure is checked by the Highways Inspector before it is used.

    ## Street parties

    There is no fee to close a residential road for a party. Apply at least seven weeks before the date, so that we have time to consult the emergency services. We do not close bus routes. Music must stop by 9.30pm. Your application should include:

    1. a sketch map of the closure
    2. the letter you sent to neighbours
    3. the names of two stewards

    ## Pavement cafes

    Tables and chairs outside a business need a licence, which is valid for two years. We display a public notice for 14 days before deciding. Furniture has to be taken indoors by 11pm, and gas heaters are not permitted.
  contact.md: |
    # Contact us

    Most things are quickest to do online. If you do not have internet access, staff at any library will fill in a form with you. The customer centre at 4 Corn Exchange Square is open on weekdays, and takes cards but no longer takes cash.

    ## Teams

    Neighbourhood Support can be reached on 01632 960 244. Lines are busiest on Monday mornings.

    Environmental Enforcement takes reports and photographs at envcrime@eastwold.example. We never tell an offender who reported them.

    The Highways Inspector is Carys Dunmore, who works from the Gasworks Lane depot. She is usually out on site until mid-afternoon.

    ## Complaints

    We acknowledge complaints within three working days and aim to answer in full within 20 working days. If you are still unhappy, you can ask for a review by a senior manager from a different service.

    ## Other formats

    You can ask for any of these pages in large print, in braille or as an audio recording. We usually send these within ten working days and there is no charge. If you need an interpreter for a visit, tell us the language at least three days beforehand. Fees shown on these pages are set by the full council each February and apply from 1 April.
questions:
- {kind: direct, question: "How much do visitor vouchers cost?", answer: "£1.80 a day", evidence: ["Visitor vouchers cost"]}
- {kind: direct, question: "fly-tipping fixed penalty", answer: "£450, reduced to £300 if it is paid within ten days", evidence: ["The fixed penalty is"]}
- {kind: direct, question: "How soon must I report a missed bin?", answer: "within two working days", evidence: ["Report a missed bin"]}
- {kind: direct, question: "How long does a skip licence last?", answer: "14 days", evidence: ["costs £58 and lasts 14 days"]}
- {kind: paraphrase, question: "How early does the rubbish have to be out?", answer: "by 6.30am on collection day", evidence: ["at the edge of your property"]}
- {kind: paraphrase, question: "Someone nicked my wheelie bin. What's the price of a new one?", answer: "£28", evidence: ["A stolen or damaged bin costs"]}
- {kind: paraphrase, question: "where do I get rid of old pills", answer: "a pharmacy", evidence: ["Unwanted medicines should go back"]}
- {kind: paraphrase, question: "How long do I have to appeal a fine left on my car?", answer: "28 days", evidence: ["to challenge a parking ticket"]}
- {kind: paraphrase, question: "My plumber needs to park outside. What should he get?", answer: "a contractor waiver at £7 a day", evidence: ["Tradespeople working at your home"]}
- {kind: paraphrase, question: "How late can the band play at our street party?", answer: "9.30pm", evidence: ["Music must stop by"]}
- {kind: paraphrase, question: "What would it cost to have a wardrobe and a bed taken away?", answer: "£34 for up to three items", evidence: ["We charge £34"]}
- {kind: paraphrase, question: "EV discount on parking", answer: "half price", evidence: ["Fully electric cars pay"]}
- {kind: paraphrase, question: "How big must a family be to qualify for more rubbish capacity?", answer: "six or more people", evidence: ["can ask for a larger grey bin"]}
- {kind: chain, question: "What number do I ring to set up an assisted collection?", answer: "01632 960 244", evidence: ["These assisted collections are arranged", "Neighbourhood Support can be reached"]}
- {kind: chain, question: "Which email address do I use about dumped waste?", answer: "envcrime@eastwold.example", evidence: ["Dumped waste on public land", "takes reports and photographs"]}
- {kind: chain, question: "What is the name of the officer who checks scaffolding?", answer: "Carys Dunmore", evidence: ["Every structure is checked", "The Highways Inspector is Carys Dunmore"]}
- {kind: table, question: "how often is the grey bin emptied", answer: "every three weeks", evidence: ["every three weeks"]}
- {kind: table, question: "What's a permit in Riverside cost for the year?", answer: "£96", evidence: ["9am to 5pm"]}
- {kind: table, question: "Which container takes garden waste?", answer: "Brown bin", evidence: ["Brown bin"]}
- {kind: how, question: "Why does the bin lid need to be shut?", answer: "because it can jam the lifting arm on the lorry", evidence: ["jam the lifting arm"]}
- {kind: how, question: "How should I pack asbestos?", answer: "Dampen the sheets, wrap them in two layers of thick plastic and seal the joins with tape", evidence: ["two layers of thick plastic"]}
- {kind: how, question: "I've bought a different car. How do I move my permit over?", answer: "sign in to your parking account and enter the new number plate before you park it on the street", evidence: ["enter the new number plate"]}
- {kind: how, question: "Why do you need so much notice for a street party?", answer: "so that we have time to consult the emergency services", evidence: ["time to consult the emergency services"]}
- {kind: list, question: "What isn't allowed in the blue bin?", answer: ["polystyrene packaging", "drinking glasses", "shredded paper", "greasy pizza boxes"], evidence: ["polystyrene packaging", "drinking glasses", "shredded paper", "greasy pizza boxes"]}
- {kind: list, question: "Which documents are needed for a resident's parking permit?", answer: ["the vehicle registration document", "a recent utility bill", "your motor insurance schedule"], evidence: ["the vehicle registration document", "a recent utility bill", "your motor insurance schedule"]}
- {kind: list, question: "what are the parking zones", answer: ["Cathedral", "Riverside", "Station Fields"], evidence: ["8am to 8pm", "9am to 5pm", "10am to midday"]}
- {kind: like, question: "Which day is Mill Road centre shut?", answer: "Wednesdays", evidence: ["is closed on Wednesdays"]}
- {kind: like, question: "What are the opening hours at Mill Road North?", answer: "10am to 4pm", evidence: ["open from 10am to 4pm"]}
- {kind: yesno, question: "Can I recycle a used-up deodorant spray can?", answer: "yes", evidence: ["empty aerosols are fine"]}
- {kind: yesno, question: "Can I just drive my car to the tip without an appointment?", answer: "yes", evidence: ["Cars do not need to book"]}
- {kind: yesno, question: "Is it free to shut our road for a party?", answer: "yes", evidence: ["There is no fee to close"]}
- {kind: yesno, question: "do I get money back on my permit if I leave the city", answer: "yes", evidence: ["we refund any complete months"]}
- {kind: yesno, question: "Does shredded paper go in the recycling bin?", answer: "no", evidence: ["shredded paper"]}
- {kind: yesno, question: "Do I need a licence for a skip on my driveway?", answer: "no", evidence: ["one on your own drive does not"]}
- {kind: yesno, question: "We have three cars. Can we get a permit for each?", answer: "no", evidence: ["a maximum of two permits"]}
- {kind: yesno, question: "Will the crew carry my old sofa out of the living room?", answer: "no", evidence: ["Our staff cannot come into your home"]}
- {kind: silent, question: "Are bins collected on bank holidays?", answer: ""}
- {kind: silent, question: "Can I pay for my parking permit in instalments?", answer: ""}
- {kind: silent, question: "do the recycling centres take tyres", answer: ""}
- {kind: silent, question: "Are bouncy castles allowed at a street party?", answer: ""}
- {kind: unanswerable, question: "How much is a pavement cafe licence?", answer: ""}
- {kind: unanswerable, question: "What's the fine for parking without a permit?", answer: ""}
- {kind: unanswerable, question: "How many litres does the larger grey bin hold?", answer: ""}
- {kind: unanswerable, question: "What time does the customer centre close?", answer: ""}
