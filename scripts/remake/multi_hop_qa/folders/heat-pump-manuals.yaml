files:
  range.md: |
    # Norvalla air-to-water heat pumps

    Thank you for choosing a Norvalla. Please keep these pages near the indoor unit, and hand them on if you sell the house. The serial number, which you will be asked for whenever you ring us, is printed behind the right-hand side panel of the outdoor unit.

    ## Models

    ### Tern 8

    Intended for well-insulated houses with underfloor circuits. It delivers water at up to 55 °C and keeps working down to minus 20 °C. There is no cooling function, and one cannot be added later.

    ### Tern 8 Plus

    Outwardly the same machine, but with a vapour-injection compressor. It delivers water at up to 70 °C and keeps working down to minus 28 °C, which makes it the usual choice where old cast-iron radiators are staying. Summer cooling is built in.

    ## Technical data

    | Model | Output | Weight | Sound power | Breaker |
    |---|---|---|---|---|
    | Wren 5 | 5.2 kW | 78 kg | 49 dB(A) | 16 A |
    | Tern 8 | 8.1 kW | 104 kg | 54 dB(A) | 20 A |
    | Tern 8 Plus | 8.6 kW | 117 kg | 52 dB(A) | 25 A |
    | Skua 14 | 13.9 kW | 163 kg | 60 dB(A) | 32 A |

    Every model is charged with propane (R290) at the factory. The circuit is sealed, so the fitter does not have to handle any gas on site.
  installation.md: |
    # Installation

    ## Delivery

    Transport the unit upright. If it has been tilted by more than 45 degrees, let it stand for six hours before starting, so that the oil can drain back into the compressor. Report dents or missing parts to the dispatch office within 48 hours of delivery.

    The carton contains:

    - four rubber feet
    - a magnetic strainer
    - an outdoor temperature sensor
    - a condensate elbow

    ## Choosing a position

    Leave at least 300 mm behind the casing, 600 mm on the service side and 1.5 metres in front of the fan. Because the refrigerant is heavier than air and could collect in low places, the unit must be a metre or more from drains and cellar windows. Wall brackets are not our first choice, since they carry vibration indoors, but they are permitted on solid masonry. Homes within 2 km of the sea need the BlueFin coating on the evaporator.

    ## Pipework

    Use flexible hoses for the last half metre of both flow and return. Every outdoor length should be lagged with 19 mm closed-cell insulation, including the valves, which are easily forgotten. Fit an automatic air vent at the highest point. In our experience most gurgling in the first fortnight is simply trapped air working its way out, and it settles without any help.

    ## Filling and first start

    Flush the old pipework thoroughly, then fill to 1.5 bar with the system cold. The relief valve opens at 3 bar. Where outdoor pipes run for more than five metres, add propylene glycol to a strength of 25 per cent. Commissioning is booked through the Field Support team and normally takes about half a day.
  daily-use.md: |
    # Using the controller

    ## Room heating

    A heat pump likes to run long and low. Radiators that feel only lukewarm are therefore normal, and turning everything off at bedtime seldom saves money. If the house is chilly only in frosty weather, raise the heating curve by one step and wait a full day before judging the result. The controller does not need an internet connection to run its schedules.

    ## Hot water

    The cylinder is kept at 48 °C as delivered. Every Sunday at 2 a.m. the immersion heater takes it to 65 °C to kill legionella bacteria. With guests in the house, press the tap symbol twice for a one-off boost, which ends by itself after 90 minutes.

    ## Special modes

    Whisper mode slows the fan between 22:00 and 06:30, at the cost of roughly a fifth of the output. Away mode holds the rooms at 12 °C and can be set for up to 60 days. To lock the keypad against small fingers, hold both arrow keys together for five seconds. Your settings survive a power cut, although the clock must be reset after an outage of more than three days.

    ## Never do the following

    - Chip ice off the fins with a tool
    - Clean the outdoor unit with a pressure washer
    - Put a cover over the unit while it is switched on
    - Store a barbecue or fuel cans beside it
  faults.md: |
    # When something seems wrong

    ## Things that are not faults

    On damp, cold mornings you may see a white cloud rising from the outdoor unit. This happens because the machine briefly reverses to melt frost from its coil. The cycle lasts no more than ten minutes and can leave a surprising puddle. In summer the circulation pump turns for a few seconds each day to stop its bearings from seizing.

    ## Display codes

    | Code | Meaning | Action |
    |---|---|---|
    | E11 | Low water pressure | Top up at the filling loop |
    | E14 | Poor water flow | Rinse the strainer |
    | E27 | Fan obstructed | Isolate and remove debris |
    | E41 | Inverter overheated | Ring the Technical Desk |

    A code may be cleared twice with the reset key. On the third occurrence the unit locks out until an engineer attends. Meanwhile you can select Emergency Heat, which runs on the backup element alone and uses about three times as much electricity.
  warranty.md: |
    # Care and warranty

    ## Routine care

    Have the system serviced every twelve months. The engineer need not be one of ours, provided he or she holds a flammable refrigerants certificate. Between visits, the owner should:

    1. sweep leaves from the air intake
    2. check the pressure gauge monthly
    3. keep the drain hole clear

    ## What we guarantee

    Parts and labour are covered for three years, or for seven years if you register within 90 days of commissioning. The compressor alone is covered for ten. Cover passes to a new owner of the property at no charge. Damage caused by limescale is excluded, as is any unit moved to a second address.

    Claims are assessed by Aftercare, who will want to see:

    - the purchase invoice
    - the commissioning sheet
    - the stamped service log

    ## Contacts

    Field Support can be reached on 01632 960 214, on weekdays only. The Technical Desk answers on 01632 960 377 from 7 a.m. to 9 p.m. Letters for Aftercare go to 18 Foundry Reach, Kelderby. A visit outside warranty costs £95 for the first hour and £40 for each further hour.
questions:
- {kind: direct, question: "Where is the serial number printed?", answer: "behind the right-hand side panel of the outdoor unit", evidence: ["behind the right-hand side panel"]}
- {kind: direct, question: "away mode room temperature", answer: "12 °C", evidence: ["Away mode holds the rooms"]}
- {kind: direct, question: "How often should the system be serviced?", answer: "every twelve months", evidence: ["serviced every twelve months"]}
- {kind: direct, question: "How much does a visit outside warranty cost?", answer: "£95 for the first hour and £40 for each further hour", evidence: ["A visit outside warranty costs"]}
- {kind: paraphrase, question: "which refrigerant do these heat pumps use", answer: "propane (R290)", evidence: ["Every model is charged with propane"]}
- {kind: paraphrase, question: "My heat pump arrived bashed in. How long do I have to tell someone?", answer: "within 48 hours of delivery", evidence: ["Report dents or missing parts"]}
- {kind: paraphrase, question: "How big a gap is needed between the back of the heat pump and the wall?", answer: "at least 300 mm", evidence: ["at least 300 mm behind the casing"]}
- {kind: paraphrase, question: "We live on the coast. What extra protection should we order?", answer: "the BlueFin coating on the evaporator", evidence: ["need the BlueFin coating"]}
- {kind: paraphrase, question: "What antifreeze goes in?", answer: "propylene glycol to a strength of 25 per cent", evidence: ["add propylene glycol to a strength"]}
- {kind: paraphrase, question: "When does the tank disinfect itself?", answer: "Every Sunday at 2 a.m.", evidence: ["Every Sunday at 2 a.m."]}
- {kind: paraphrase, question: "How much performance do I lose on the quiet night setting?", answer: "roughly a fifth of the output", evidence: ["roughly a fifth of the output"]}
- {kind: paraphrase, question: "defrost duration", answer: "no more than ten minutes", evidence: ["lasts no more than ten minutes"]}
- {kind: paraphrase, question: "What's the factory default temperature for the tank?", answer: "48 °C", evidence: ["The cylinder is kept at 48"]}
- {kind: chain, question: "What number do I ring to book commissioning?", answer: "01632 960 214", evidence: ["Commissioning is booked through the Field Support", "Field Support can be reached on"]}
- {kind: chain, question: "The screen says E41. Which phone number should I call?", answer: "01632 960 377", evidence: ["Ring the Technical Desk", "The Technical Desk answers on"]}
- {kind: chain, question: "Where do I post a warranty claim?", answer: "18 Foundry Reach, Kelderby", evidence: ["Claims are assessed by Aftercare", "Letters for Aftercare go to"]}
- {kind: table, question: "How heavy is the Skua 14?", answer: "163 kg", evidence: ["163 kg"]}
- {kind: table, question: "Which model runs off a 16 A breaker?", answer: "Wren 5", evidence: ["Wren 5"]}
- {kind: table, question: "what does E14 mean", answer: "Poor water flow", evidence: ["Poor water flow"]}
- {kind: how, question: "Why is steam coming off my heat pump?", answer: "because the machine briefly reverses to melt frost from its coil", evidence: ["briefly reverses to melt frost"]}
- {kind: how, question: "How do I turn on the child lock?", answer: "hold both arrow keys together for five seconds", evidence: ["hold both arrow keys together"]}
- {kind: how, question: "Why can't the unit go right next to a drain?", answer: "Because the refrigerant is heavier than air and could collect in low places", evidence: ["refrigerant is heavier than air"]}
- {kind: how, question: "How do I fix rooms being too cold when it freezes outside?", answer: "raise the heating curve by one step and wait a full day before judging the result", evidence: ["raise the heating curve by one step"]}
- {kind: list, question: "What comes in the box with the heat pump?", answer: ["four rubber feet", "a magnetic strainer", "an outdoor temperature sensor", "a condensate elbow"], evidence: ["four rubber feet", "a magnetic strainer", "an outdoor temperature sensor", "a condensate elbow"]}
- {kind: list, question: "What maintenance am I meant to do myself?", answer: ["sweep leaves from the air intake", "check the pressure gauge monthly", "keep the drain hole clear"], evidence: ["sweep leaves from the air intake", "check the pressure gauge monthly", "keep the drain hole clear"]}
- {kind: list, question: "paperwork for a warranty claim", answer: ["the purchase invoice", "the commissioning sheet", "the stamped service log"], evidence: ["the purchase invoice", "the commissioning sheet", "the stamped service log"]}
- {kind: like, question: "What is the highest flow temperature of the Tern 8?", answer: "up to 55 °C", evidence: ["delivers water at up to 55"]}
- {kind: like, question: "What is the highest flow temperature of the Tern 8 Plus?", answer: "up to 70 °C", evidence: ["delivers water at up to 70"]}
- {kind: yesno, question: "Can I hang the unit on a solid brick wall?", answer: "yes", evidence: ["they are permitted on solid masonry"]}
- {kind: yesno, question: "Will my timers work without wifi?", answer: "yes", evidence: ["does not need an internet connection"]}
- {kind: yesno, question: "If I sell up, does the buyer get the rest of the guarantee?", answer: "yes", evidence: ["Cover passes to a new owner"]}
- {kind: yesno, question: "Can a qualified independent firm do the annual service?", answer: "yes", evidence: ["The engineer need not be one of ours"]}
- {kind: yesno, question: "is it ok to jet wash the heat pump", answer: "no", evidence: ["Clean the outdoor unit with a pressure washer"]}
- {kind: yesno, question: "Can I retrofit cooling to a standard Tern 8?", answer: "no", evidence: ["There is no cooling function"]}
- {kind: yesno, question: "Does the warranty pay for harm done by hard water deposits?", answer: "no", evidence: ["Damage caused by limescale is excluded"]}
- {kind: yesno, question: "Is Field Support open on Saturdays?", answer: "no", evidence: ["on weekdays only"]}
- {kind: silent, question: "Can the outdoor casing be painted?", answer: ""}
- {kind: silent, question: "Does the controller work with solar panels?", answer: ""}
- {kind: silent, question: "Does the Skua 14 need a three-phase supply?", answer: ""}
- {kind: silent, question: "is lightning damage covered by the warranty", answer: ""}
- {kind: unanswerable, question: "What does code E19 mean?", answer: ""}
- {kind: unanswerable, question: "How many litres does the hot water cylinder hold?", answer: ""}
- {kind: unanswerable, question: "How much does commissioning cost?", answer: ""}
- {kind: unanswerable, question: "What's the lowest outdoor temperature the Wren 5 works at?", answer: ""}
