files:
  bridge-closure.md: |
    # Mill Bridge to shut for the summer

    Drivers in Thessingham face a six-mile detour from 8 July, when Mill Bridge closes for eleven weeks. The county says the work cannot wait, because floods last winter scoured a hole the size of a small car under the middle pier. The 1.4 million pound contract has gone to Harbin Civil. Pedestrians will not be affected, as a temporary walkway is being slung along the upstream side.

    Traders are unimpressed. "We lost a third of our takings when they did the gas main, and that was only a fortnight," said Rosa Quill, who runs the delicatessen on Water Lane. A petition asking for night working gathered 2,140 names but was turned down on account of the bats roosting under the arches. There will be no compensation for businesses.

    ## Buses during the works

    | Route | Temporary stop | Frequency |
    |---|---|---|
    | 12 | Corn Exchange | Every 20 minutes |
    | 12A | Tannery Road | Hourly |
    | 47 | Cottage Hospital | Five a day |

    Parking at the cattle market will be free after 3pm for as long as the closure lasts.
  council-pool.md: |
    # Lido saved after stormy meeting

    The town's open-air pool will reopen next May after councillors voted by nine to six to hand it to the Friends of Thessingham Lido. The group gets a 30-year lease at a pound a year. More than 200 residents squeezed into the hall on Tuesday, and the mayor twice threatened to clear the gallery.

    Councillor Alan Tredgold, who represents Castle ward, called the plan "a leaking tank with a fan club". Councillor Bea Tredgold, who represents Riverside ward and is no relation, proposed the motion. The baths, opened in 1934, have stood empty since the boiler failed in 2021.

    The volunteers intend to warm the water with spare heat piped from the brewery next door. Adults will pay 5.50 pounds a swim and under-fives will go free. Their first jobs are:

    - relining the main tank
    - rebuilding the changing cubicles
    - installing a wheelchair hoist

    ## Also decided

    The town's share of council tax goes up by 3.9% in April. A bid to put 48 houses on Glebe Field was deferred until the drainage survey is in. Members also agreed that the tip on Kiln Road, which is short of staff, should take fewer kinds of waste.

    ### No longer accepted at the tip

    - Car tyres
    - Plasterboard
    - Gas bottles
  bakery-fire.md: |
    # Paper boy raises alarm in bakery blaze

    A family of four escaped unharmed on Saturday when fire tore through Pollitt's bakery in Sheep Street. Smoke was spotted at about 5.40am by Kit Amadi, 14, who hammered on the door of the flat above until somebody woke. Thirty firefighters from three stations had the flames out by nine.

    Investigators believe the fire began when a pile of freshly tumble-dried oily cloths heated up and caught light in a basket. It is not being treated as suspicious. The roof was destroyed, although the Victorian oven came through without a crack. The florist next door suffered only water damage and was trading again on Monday.

    Owner Gwen Pollitt said all seven staff would be kept on full pay. Until the shop is rebuilt, which she hopes will be by Easter, loaves are being sold from a van outside the library. The family are staying at the Three Herons. An online appeal had brought in 18,700 pounds by the time we went to press.
  sport-and-fair.md: |
    # Weekend round-up

    ## Football

    Thessingham Town lifted the Vale Cup for the first time since 1978, beating Orley Rovers 2-1 after extra time. The winner was headed in by substitute Danny Okoro, a postman, in front of a crowd of 1,312. Captain Lewis Finch watched from the stand with a torn hamstring. An open-top bus will leave the ground at noon on Sunday.

    ## Plum Fair returns

    This year's fair, on 24 August, moves to the rugby club because the usual meadow is being used to store materials for the bridge. Admission is free, and dogs are welcome so long as they are not off the lead. Anyone wanting a stall should hand in a form at the tourist office by 31 July, with 25 pounds.

    | Event | Starts | Place |
    |---|---|---|
    | Jam judging | 10.30am | Main marquee |
    | Tug of war | 1pm | Second pitch |
    | Stone spitting | 2.45pm | Behind the clubhouse |
    | Ceilidh | 7.30pm | Members' bar |

    The organisers are still short of:

    1. car park marshals
    2. qualified first aiders
    3. trestle tables
  in-brief.md: |
    # News in brief

    ## Business

    Harbin Civil, which is based in Stoke Averil, is taking on six apprentices this autumn. The Three Herons has a new landlady, Marguerite Doyle, who promises to keep the skittle alley and lose the carpet. The last bank in the High Street shuts its doors on 13 September, after which cash can be paid in at the post office.

    ## People

    The Friends of Thessingham Lido have elected retired midwife Joan Sefton as their chair. Tributes have been paid to Wilf Garland, who saw children across the road outside St Anne's school for 34 years and has died aged 88. His funeral is on Friday at 11am, and the family ask mourners to wear something yellow.

    ## Correction

    Last week we said that the new surgery would have twelve consulting rooms. The right figure is eight. We are sorry for raising hopes.

    ## Schools

    Pupils at Thessingham Academy have reached the national final of a robotics contest with a machine that sorts socks. The team of five, all in Year 9, built it in their lunch hours out of two dead printers. They travel north on 12 November and have already been offered a minibus by the Rotary Club. Their teacher, Mr Banerjee, said it was right about four times in five, "which is better than I manage".

    ## Police

    Officers are appealing for witnesses after lead was stripped from the porch of All Saints' church between Wednesday evening and Thursday morning. A white flatbed truck was seen in Vicarage Lane shortly after midnight. Anyone with doorbell footage is asked to quote incident 386. Separately, the owner of a tortoise found crossing the bypass has until the end of the month to claim it from the vet.

    ## Allotments

    Nine plots have come free at Hollow Lane after a purge of the overgrown ones. Rent is 44 pounds a year, or half that for pensioners, with water included. They will be offered first to those who have waited longest, in one case since 2017.
questions:
- {kind: direct, question: "How long does Mill Bridge close for?", answer: "eleven weeks", evidence: ["Mill Bridge closes for eleven weeks"]}
- {kind: direct, question: "What will adults pay to swim at the lido?", answer: "5.50 pounds a swim", evidence: ["Adults will pay 5.50 pounds"]}
- {kind: direct, question: "Wilf Garland funeral", answer: "on Friday at 11am", evidence: ["His funeral is on Friday"]}
- {kind: direct, question: "How much is council tax going up?", answer: "by 3.9%", evidence: ["council tax goes up by 3.9%"]}
- {kind: paraphrase, question: "What are the bridge repairs costing?", answer: "1.4 million pound", evidence: ["The 1.4 million pound contract"]}
- {kind: paraphrase, question: "how many people signed to have the bridge job done after dark", answer: "2,140", evidence: ["A petition asking for night working"]}
- {kind: paraphrase, question: "When can we go swimming outdoors again?", answer: "next May", evidence: ["open-air pool will reopen next May"]}
- {kind: paraphrase, question: "Who first noticed the bakery was burning?", answer: "Kit Amadi", evidence: ["Smoke was spotted at about 5.40am"]}
- {kind: paraphrase, question: "I always got my bread at Pollitt's. Where can I buy it now?", answer: "from a van outside the library", evidence: ["loaves are being sold from a van"]}
- {kind: paraphrase, question: "How much has been donated to the Pollitts?", answer: "18,700 pounds", evidence: ["An online appeal had brought in"]}
- {kind: paraphrase, question: "Who scored the deciding goal in the final?", answer: "Danny Okoro", evidence: ["The winner was headed in"]}
- {kind: paraphrase, question: "cup final attendance", answer: "1,312", evidence: ["in front of a crowd of 1,312"]}
- {kind: paraphrase, question: "What's the deadline for applying to sell things at the Plum Fair?", answer: "by 31 July", evidence: ["Anyone wanting a stall"]}
- {kind: chain, question: "Where is the firm repairing Mill Bridge from?", answer: "Stoke Averil", evidence: ["contract has gone to Harbin Civil", "based in Stoke Averil"]}
- {kind: chain, question: "Who leads the group that is taking over the pool?", answer: "Joan Sefton", evidence: ["voted by nine to six", "elected retired midwife Joan Sefton"]}
- {kind: chain, question: "Who runs the place where the bakery family are staying?", answer: "Marguerite Doyle", evidence: ["staying at the Three Herons", "has a new landlady"]}
- {kind: table, question: "Where does the 47 bus stop during the bridge works?", answer: "Cottage Hospital", evidence: ["Cottage Hospital"]}
- {kind: table, question: "what time is the tug of war", answer: "1pm", evidence: ["Tug of war"]}
- {kind: table, question: "What's on in the main marquee at the fair?", answer: "Jam judging", evidence: ["Main marquee"]}
- {kind: how, question: "Why does the bridge need urgent repair?", answer: "floods last winter scoured a hole the size of a small car under the middle pier", evidence: ["the work cannot wait"]}
- {kind: how, question: "How will the lido be heated?", answer: "with spare heat piped from the brewery next door", evidence: ["intend to warm the water"]}
- {kind: how, question: "How did the bakery fire start?", answer: "a pile of freshly tumble-dried oily cloths heated up and caught light in a basket", evidence: ["Investigators believe the fire began"]}
- {kind: how, question: "Why has the Plum Fair changed venue?", answer: "the usual meadow is being used to store materials for the bridge", evidence: ["moves to the rugby club"]}
- {kind: list, question: "What work is planned at the lido?", answer: ["relining the main tank", "rebuilding the changing cubicles", "installing a wheelchair hoist"], evidence: ["relining the main tank", "rebuilding the changing cubicles", "installing a wheelchair hoist"]}
- {kind: list, question: "What can't I take to the tip any more?", answer: ["Car tyres", "Plasterboard", "Gas bottles"], evidence: ["Car tyres", "Plasterboard", "Gas bottles"]}
- {kind: list, question: "I'd like to help with the fair. What do they need?", answer: ["car park marshals", "qualified first aiders", "trestle tables"], evidence: ["car park marshals", "qualified first aiders", "trestle tables"]}
- {kind: like, question: "Which ward is Alan Tredgold councillor for?", answer: "Castle ward", evidence: ["who represents Castle ward"]}
- {kind: like, question: "Which ward is Bea Tredgold councillor for?", answer: "Riverside ward", evidence: ["who represents Riverside ward"]}
- {kind: yesno, question: "Will I still be able to cross at Mill Bridge on foot?", answer: "yes", evidence: ["Pedestrians will not be affected"]}
- {kind: yesno, question: "Did the old bakery oven survive?", answer: "yes", evidence: ["came through without a crack"]}
- {kind: yesno, question: "can I bring my spaniel to the Plum Fair", answer: "yes", evidence: ["dogs are welcome so long as"]}
- {kind: yesno, question: "Are Pollitt's employees still getting their wages?", answer: "yes", evidence: ["kept on full pay"]}
- {kind: yesno, question: "Do they suspect arson at the bakery?", answer: "no", evidence: ["not being treated as suspicious"]}
- {kind: yesno, question: "Was the lido vote unanimous?", answer: "no", evidence: ["voted by nine to six"]}
- {kind: yesno, question: "Does the Kiln Road tip take plasterboard?", answer: "no", evidence: ["Plasterboard"]}
- {kind: yesno, question: "Did Lewis Finch play in the cup final?", answer: "no", evidence: ["watched from the stand"]}
- {kind: silent, question: "Will the lido sell season tickets?", answer: ""}
- {kind: silent, question: "Did the bakery have sprinklers?", answer: ""}
- {kind: silent, question: "will there be fireworks at the Plum Fair", answer: ""}
- {kind: silent, question: "Are any of the Glebe Field houses going to be affordable homes?", answer: ""}
- {kind: unanswerable, question: "What is the name of Thessingham's mayor?", answer: ""}
- {kind: unanswerable, question: "Who scored for Orley Rovers?", answer: ""}
- {kind: unanswerable, question: "When does the new surgery open?", answer: ""}
- {kind: unanswerable, question: "How much will it cost to rebuild the bakery?", answer: ""}
