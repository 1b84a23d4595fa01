files:
  start-here.md: |
    # Salt & Sorrel kitchens: start here

    Four restaurants, one way of doing things. Read this before you pick up a knife. If your head chef tells you something different, do it their way tonight and raise it in #kitchen-standards tomorrow.

    ## Turning up

    Be changed and on your section ten minutes before your shift. Whites go on at work, never on the bus, and we launder them for you. No watches, no nail varnish, no earrings, though a plain wedding band is fine. Cover cuts with a blue plaster, because it is easy to spot if it drops into food. Family meal is at 16:15 and costs you nothing.

    ## Illness

    After vomiting or diarrhoea, stay away until you have been clear for 48 hours. Phone the sous chef yourself, by 08:30 for a lunch shift or by noon for dinner. Nobody will thank you for being a hero.

    ## Who's who

    Marisol Quill is executive chef and works out of the Tanner Street site. She signs off every recipe change, down to the garnish.

    Dev Quill (her cousin, since you'll ask) is group buyer and works out of the Canal Wharf site. His mobile is 07700 900361, and he picks up from six in the morning.

    Noor Haldane is our food safety lead. She audits each kitchen every seven weeks without warning, and you can reach her at [safety@saltsorrel.example](mailto:safety@saltsorrel.example).

    Brightwell Catering Engineers hold the repair contract. They promise to be on site within five hours, weekends included.
  deliveries.md: |
    # Deliveries and storage

    ## At the back door

    Suppliers come between 07:00 and 10:30. Fish arrives daily except Monday, meat on Tuesday and Friday, and dry goods on Wednesday. Probe between the packs and weigh anything priced by the kilo before you sign. Shortages go to Dev Quill straight away, while the van is still outside. Tomorrow's order must be in [Larderline](https://orders.saltsorrel.example) by 22:45.

    Send it back if you see:

    - chilled goods warmer than 7°C
    - dented or swollen tins
    - shellfish without a harvest tag

    ## In the walk-in

    The walk-in runs at 1 to 4°C and the freezer at minus 19°C. Write both readings down at opening and at close. Raw meat lives on the bottom shelf so that nothing can drip onto ready-to-eat food. Cardboard stays outside: decant everything. Each tub gets a label with the contents, the date and your initials, and a tub with no label goes in the bin, whoever made it.

    | Prep | Shelf life | Container |
    |---|---|---|
    | Chicken stock | 3 days | Lidded white bucket |
    | Aioli | 24 hours | Squeeze bottle |
    | Pickled shallots | 3 weeks | Clip-top jar |
    | Herb butter | 6 days | Parchment roll |

    Stocktake is on the last Sunday of the month, after service. Yes, you count the spices too.
  cooking.md: |
    # On the line

    ## Temperatures

    Poultry must reach 75°C at the thickest part. Anything sitting in the bain-marie stays above 63°C and is thrown out after two hours. Steaks can go out as rare as the guest likes, but burgers are always cooked through. Reheat once only. Check your probe every Monday by standing it in iced water and confirming that it reads zero.

    ## Cooling

    Hot food has 90 minutes to get into the fridge, and rice has just 45. To cool a big batch, spread it in shallow trays and put it in the blast chiller uncovered. Fish for the crudo is frozen for 96 hours first to kill parasites. Thaw things overnight in the walk-in, never under the tap.

    ## Boards

    | Colour | Used for |
    |---|---|
    | Red | Uncooked beef and lamb |
    | Green | Washed salad and fruit |
    | Brown | Muddy root vegetables |
    | Purple | Allergy orders only |

    ## Allergies

    The [allergen matrix](https://kitchen.saltsorrel.example/matrix) is the only source of truth, so don't answer from memory. Mistakes in it go to Noor Haldane. Our chips are not safe for coeliacs, as they share oil with the battered fish. When an allergy ticket prints:

    1. Call it back to the pass
    2. Wash your hands and change your apron
    3. Cook it in a clean pan
    4. Flag the plate with a wooden pick

    The manager carries that plate to the table personally. If the wrong garnish touches it, start again from scratch, since picking it off leaves enough behind to cause a reaction.
  equipment.md: |
    # Kit

    ## Ovens

    ### Vulkara 10

    The older combi, with the dial. Its wash cycle takes 80 minutes and uses two tablets. Open the door a crack and let the steam out before you put your face anywhere near it.

    ### Vulkara 10 Pro

    The one with the touchscreen. Its wash cycle takes 35 minutes and uses one cartridge. It can be left running overnight for braises, with no need for anyone to stay behind.

    ## Sharp things

    You're welcome to bring your own knives, but we don't insure them. The grinder collects house knives every other Thursday. Nobody under 18 touches the meat slicer, even to clean it. Wear the chain glove for oysters, however many thousand you say you've opened.

    ## Breakdowns

    Switch it off, hang a tag on it and call Brightwell. Then put a photo in #kit-faults so the next shift knows. If you smell gas, hit the red button by the back door and get everyone out into the yard. Burns go under cool running water for twenty minutes, even in the middle of a Saturday rush.
  closing.md: |
    # Closing down

    ## Cleaning

    Hot soapy water first, then sanitiser, which needs 60 seconds on the surface before you wipe. Floors are done last, working towards the door. Fryer oil is filtered nightly and changed twice a week, once it has dropped below 40°C. Canopy filters are soaked on Sundays, and a contractor does the ducts every six months.

    ### Never down the sink

    - Coffee grounds
    - Duck fat
    - Leftover batter

    ## Waste

    Weigh what you bin and enter it on the [waste sheet](https://kitchen.saltsorrel.example/waste). We aim to lose under 3 per cent of what we buy. Spare bread goes to the Lantern Night Shelter, whose driver calls at about eleven. Staff may take home leftover pastries, but not meat or fish. Spent oil goes in the black drums in the yard.

    ## Last one out

    The senior chef on duty signs the closing checklist and sets the alarm. Nobody locks up alone. If you finish after 00:30, we pay for a taxi home, up to £22. Send the receipt to [wages@saltsorrel.example](mailto:wages@saltsorrel.example) in the same week.
questions:
- {kind: direct, question: "What time is family meal?", answer: "16:15", evidence: ["Family meal is at 16:15"]}
- {kind: direct, question: "walk-in temperature", answer: "1 to 4°C", evidence: ["The walk-in runs at"]}
- {kind: direct, question: "When is stocktake?", answer: "the last Sunday of the month, after service", evidence: ["Stocktake is on the last Sunday"]}
- {kind: direct, question: "How often is the fryer oil changed?", answer: "twice a week", evidence: ["filtered nightly and changed twice a week"]}
- {kind: paraphrase, question: "I had a stomach bug. When can I come back to work?", answer: "stay away until you have been clear for 48 hours", evidence: ["After vomiting or diarrhoea"]}
- {kind: paraphrase, question: "how hot does chicken need to be in the middle", answer: "75°C", evidence: ["Poultry must reach 75°C"]}
- {kind: paraphrase, question: "What's the most I can claim for a cab after a late close?", answer: "up to £22", evidence: ["we pay for a taxi home"]}
- {kind: paraphrase, question: "Which charity gets our unsold loaves?", answer: "the Lantern Night Shelter", evidence: ["Spare bread goes to"]}
- {kind: paraphrase, question: "Who has to approve it if I want to tweak a dish?", answer: "Marisol Quill", evidence: ["She signs off every recipe change"]}
- {kind: paraphrase, question: "disinfectant contact time", answer: "60 seconds", evidence: ["needs 60 seconds on the surface"]}
- {kind: paraphrase, question: "When do the blades get sharpened?", answer: "every other Thursday", evidence: ["The grinder collects house knives"]}
- {kind: paraphrase, question: "Where should I defrost prawns?", answer: "overnight in the walk-in", evidence: ["Thaw things overnight in the walk-in"]}
- {kind: paraphrase, question: "What's the cut-off for requesting next-day ingredients?", answer: "by 22:45", evidence: ["Tomorrow's order must be in"]}
- {kind: chain, question: "The delivery is short. What number do I ring?", answer: "07700 900361", evidence: ["Shortages go to Dev Quill", "His mobile is 07700 900361"]}
- {kind: chain, question: "What address do I write to about an error in the allergen matrix?", answer: "safety@saltsorrel.example", evidence: ["Mistakes in it go to Noor Haldane", "Noor Haldane is our food safety lead"]}
- {kind: chain, question: "How fast will the firm we call for breakdowns turn up?", answer: "within five hours, weekends included", evidence: ["hang a tag on it and call Brightwell", "to be on site within five hours"]}
- {kind: table, question: "how long does aioli keep", answer: "24 hours", evidence: ["Squeeze bottle"]}
- {kind: table, question: "Which colour board is for root vegetables?", answer: "Brown", evidence: ["Muddy root vegetables"]}
- {kind: table, question: "What container do pickled shallots go in?", answer: "Clip-top jar", evidence: ["Clip-top jar"]}
- {kind: how, question: "Why are the plasters blue?", answer: "because it is easy to spot if it drops into food", evidence: ["Cover cuts with a blue plaster"]}
- {kind: how, question: "How do I test that my thermometer is accurate?", answer: "by standing it in iced water and confirming that it reads zero", evidence: ["standing it in iced water"]}
- {kind: how, question: "How should I get a large pot of stew cold quickly?", answer: "spread it in shallow trays and put it in the blast chiller uncovered", evidence: ["spread it in shallow trays"]}
- {kind: how, question: "why is raw meat stored at the bottom", answer: "so that nothing can drip onto ready-to-eat food", evidence: ["Raw meat lives on the bottom shelf"]}
- {kind: list, question: "What should I reject from a delivery?", answer: ["chilled goods warmer than 7°C", "dented or swollen tins", "shellfish without a harvest tag"], evidence: ["chilled goods warmer than", "dented or swollen tins", "shellfish without a harvest tag"]}
- {kind: list, question: "What are the steps for an allergy ticket?", answer: ["Call it back to the pass", "Wash your hands and change your apron", "Cook it in a clean pan", "Flag the plate with a wooden pick"], evidence: ["Call it back to the pass", "Wash your hands and change your apron", "Cook it in a clean pan", "Flag the plate with a wooden pick"]}
- {kind: list, question: "What mustn't go down the drain?", answer: ["Coffee grounds", "Duck fat", "Leftover batter"], evidence: ["Coffee grounds", "Duck fat", "Leftover batter"]}
- {kind: like, question: "How long is the wash cycle on the Vulkara 10?", answer: "80 minutes", evidence: ["Its wash cycle takes 80 minutes"]}
- {kind: like, question: "How long is the wash cycle on the Vulkara 10 Pro?", answer: "35 minutes", evidence: ["Its wash cycle takes 35 minutes"]}
- {kind: yesno, question: "Can I keep my plain wedding ring on while cooking?", answer: "yes", evidence: ["a plain wedding band is fine"]}
- {kind: yesno, question: "Am I allowed to use my personal knife set?", answer: "yes", evidence: ["welcome to bring your own knives"]}
- {kind: yesno, question: "does the company wash my chef's whites", answer: "yes", evidence: ["we launder them for you"]}
- {kind: yesno, question: "Is it OK to leave a braise in the Vulkara 10 Pro unattended all night?", answer: "yes", evidence: ["left running overnight for braises"]}
- {kind: yesno, question: "A guest wants their burger pink. Can we do that?", answer: "no", evidence: ["burgers are always cooked through"]}
- {kind: yesno, question: "Are the fries gluten free?", answer: "no", evidence: ["Our chips are not safe for coeliacs"]}
- {kind: yesno, question: "Can I pour duck fat into the sink?", answer: "no", evidence: ["Duck fat"]}
- {kind: yesno, question: "Can our 17-year-old apprentice wash the slicer?", answer: "no", evidence: ["Nobody under 18 touches the meat slicer"]}
- {kind: silent, question: "Is there a vegetarian option at family meal?", answer: ""}
- {kind: silent, question: "Do I get paid while I'm off with diarrhoea?", answer: ""}
- {kind: silent, question: "can herb butter be frozen", answer: ""}
- {kind: silent, question: "Does the restaurant supply kitchen shoes?", answer: ""}
- {kind: unanswerable, question: "What is the shelf life of hollandaise?", answer: ""}
- {kind: unanswerable, question: "Which company supplies our fish?", answer: ""}
- {kind: unanswerable, question: "What score do we need to pass the food safety audit?", answer: ""}
- {kind: unanswerable, question: "what day are the oil drums collected", answer: ""}
