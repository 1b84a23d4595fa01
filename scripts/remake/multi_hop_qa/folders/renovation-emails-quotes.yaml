files:
  builder-quote.md: |
    # Quotation 2218 from Garrity & Sons

    For the kitchen knock-through at 14 Larch Row. Our price for the works below is 21,650 pounds including VAT, and it holds for 45 days from 3 March. We reckon on seven weeks from start to finish, provided nothing nasty turns up under the floor.

    ## Breakdown

    | Item | Price |
    |---|---|
    | Strip-out and skips | 1,900 |
    | Wall removal and steel | 6,450 |
    | Floor insulation and screed | 4,200 |
    | Plastering | 2,800 |
    | Fitting units | 6,300 |

    ## Not included

    - Painting and decorating
    - Asbestos removal
    - Supply of appliances

    ## Terms

    A deposit of 15% secures your dates, with the balance invoiced fortnightly and payable by bank transfer. We don't take cards. You may hold back 5% until the snags are cleared. Our workmanship is guaranteed for six years, and we carry public liability cover of two million pounds. The lads are on site from 7.45 to 4.30 on weekdays, never at weekends, and bring their own portable toilet.
  thread-wall.md: |
    # Re: Re: the wall (and a bit of bad news)

    ## From Col Garrity, 16 April

    Hi Nadia, we had the ceiling down this morning. The bedroom joists sit right on the wall we're taking out, and so does half the chimney breast, which nobody had drawn. I've sent pictures to Priya Ransome, who is redoing the beam calculations. Please keep everyone out of the back bedroom until the props are in.

    Also, the boards by the back door are rotten because the outside gully has been overflowing against the brickwork for years. It's wet rot, not the dry sort, so it could be worse. Call it 740 pounds extra to put right.

    ## From Nadia, 16 April

    Ugh. Yes, go ahead with the rot, no need to wait for Tom to agree. Does this move the end date? My mother arrives on 14 June and I would love to have a sink by then. Also next door have mentioned the van twice now.

    ## From Col Garrity, 18 April

    The heavier beam comes on the 25th, which puts us at 6 June for handover instead of 27 May. We'll get it in by taking out the front sash and sliding it through on rollers. Building control have to see it before we box it in, and I've booked them for the 29th. From tomorrow the van will go behind the Methodist chapel.

    Before Monday could you please:

    1. empty the cupboard under the stairs
    2. move the piano into the front room
    3. find somewhere else for the cat
  thread-electrics.md: |
    # Fwd: electrics and plumbing

    ## From Dee Marlow, 22 April

    Nadia, I've had a look round. Your fuse box has no spare ways and no earth leakage protection, so it has to be replaced before I can add a circuit for the induction hob. The upstairs wiring is old but tested fine and doesn't need redoing. My total is 2,380 pounds, which covers the new board, eight double sockets and ten downlights. Any further sockets are 65 pounds apiece if you tell me before the plasterer comes, and about double that afterwards.

    The power will be off all day on 7 May, so you might want to work somewhere else. I'll email the certificate once the bill is settled.

    ## From Stan Marlow, 23 April

    Dee passed on your address (she's my niece, for her sins). My total is 1,560 pounds for moving the sink, capping the old gas point and hanging one tall radiator. The boiler can stay where it is. I'd steer clear of the boiling water tap, as the water round here is so hard that the tank furs up inside two years. The stopcock, since you asked, is behind the panel in the downstairs loo.

    ## From Nadia, 23 April

    Thanks both. Tap abandoned, with regret. We'll have the brushed steel switches rather than white, and a dimmer over the table.
  worktops-and-windows.md: |
    # Quotes compared (notes for Tom)

    ## Worktops

    | Supplier | Material | Fitted price | Lead time |
    |---|---|---|---|
    | Stonecroft | Quartz | 3,150 | 12 working days |
    | Bellwood Joinery | Oiled oak | 1,720 | 4 weeks |
    | Surface Yard | Laminate | 690 | 3 days |

    I've ordered from Stonecroft. I know you liked the wood, but it goes black round the sink unless someone oils it every few months, and we both know who that would be. They can only make the template once the base units are screwed down. The shade is called Morning Frost, and the sample is on the hall shelf if you want to disapprove of it.

    ## Garden doors

    Clearline want 4,480 pounds for aluminium sliders in dark green, against 5,900 from the people who did number 20. I have said yes to Clearline. They will cart away the old frames for nothing. Their surveyor says we don't need planning permission as the opening isn't getting any wider.

    ## Still to choose

    - splashback tiles
    - cupboard handles
    - pendant lamp for the island
  contacts-and-money.md: |
    # Who's who, and where the money is

    Priya Ransome is the structural engineer and charges 95 pounds an hour. She doesn't work Fridays. Our inspector at the council is Mr Oduya, best caught before half past nine. At Stonecroft ask for Bettina, who is the only one that ever rings back, and at Clearline it's Howard. Clearline guarantee their products for ten years, but only if we register online within a month.

    We said we would not go past 42,000 pounds all in. Of that, 25,000 is the top-up on the mortgage and the rest is savings. I told the house insurers about the work on 2 April and they have left the premium alone. The spare key lives with Mrs Abara at number 16, and all the receipts are in the blue box file.

    ## Living through it

    The camp kitchen is in the dining room: microwave, kettle and the slow cooker, but not all three at once or the extension lead trips. Washing-up happens in the bath, sorry. The launderette on Albion Street does a service wash for 13 pounds if the bag is there by ten. Zip the dust sheet on the landing shut every single time, because I have already found grit in the airing cupboard.

    The old cabinets have been promised to the scout hut, and a man called Geoff is coming for them with a trailer. The dresser and the good chairs are in storage until the end of July, unit 31, and the padlock code is in my phone.
questions:
- {kind: direct, question: "What deposit does Garrity need to secure our dates?", answer: "15%", evidence: ["A deposit of 15% secures"]}
- {kind: direct, question: "where is the stopcock", answer: "behind the panel in the downstairs loo", evidence: ["The stopcock, since you asked"]}
- {kind: direct, question: "When will the power be off?", answer: "all day on 7 May", evidence: ["The power will be off all day"]}
- {kind: direct, question: "Garrity workmanship guarantee", answer: "six years", evidence: ["workmanship is guaranteed for six years"]}
- {kind: paraphrase, question: "How long is the builder's quote valid?", answer: "45 days from 3 March", evidence: ["it holds for 45 days"]}
- {kind: paraphrase, question: "What hours do the builders work?", answer: "from 7.45 to 4.30 on weekdays", evidence: ["The lads are on site"]}
- {kind: paraphrase, question: "I've lost track after the delay. When is the kitchen now due to be finished?", answer: "6 June", evidence: ["puts us at 6 June for handover"]}
- {kind: paraphrase, question: "What will fixing the decayed floor add to the bill?", answer: "740 pounds", evidence: ["Call it 740 pounds extra"]}
- {kind: paraphrase, question: "where are the builders going to park", answer: "behind the Methodist chapel", evidence: ["the van will go behind"]}
- {kind: paraphrase, question: "What would an additional plug point cost?", answer: "65 pounds apiece if you tell me before the plasterer comes, and about double that afterwards", evidence: ["Any further sockets are 65 pounds"]}
- {kind: paraphrase, question: "Which colour countertop did we pick?", answer: "Morning Frost", evidence: ["The shade is called Morning Frost"]}
- {kind: paraphrase, question: "What's our overall budget?", answer: "42,000 pounds all in", evidence: ["would not go past 42,000"]}
- {kind: paraphrase, question: "How much did we borrow for the renovation?", answer: "25,000", evidence: ["the top-up on the mortgage"]}
- {kind: chain, question: "What is the rate of the person redoing the beam calculations?", answer: "95 pounds an hour", evidence: ["who is redoing the beam calculations", "charges 95 pounds an hour"]}
- {kind: chain, question: "Who do I speak to at the firm we ordered the worktop from?", answer: "Bettina", evidence: ["I've ordered from Stonecroft", "At Stonecroft ask for Bettina"]}
- {kind: chain, question: "How long is the warranty on the garden doors?", answer: "ten years, but only if we register online within a month", evidence: ["I have said yes to Clearline", "guarantee their products for ten years"]}
- {kind: table, question: "How much is plastering in Garrity's quote?", answer: "2,800", evidence: ["2,800"]}
- {kind: table, question: "oak worktop lead time", answer: "4 weeks", evidence: ["Oiled oak"]}
- {kind: table, question: "Who quoted for laminate?", answer: "Surface Yard", evidence: ["Surface Yard"]}
- {kind: how, question: "What made the floorboards rot?", answer: "the outside gully has been overflowing against the brickwork for years", evidence: ["the outside gully has been overflowing"]}
- {kind: how, question: "How will they get the beam into the house?", answer: "by taking out the front sash and sliding it through on rollers", evidence: ["taking out the front sash"]}
- {kind: how, question: "Why did the plumber advise against a boiling water tap?", answer: "the water round here is so hard that the tank furs up inside two years", evidence: ["steer clear of the boiling water tap"]}
- {kind: how, question: "Why didn't we go for a wooden worktop?", answer: "it goes black round the sink unless someone oils it every few months", evidence: ["I know you liked the wood"]}
- {kind: list, question: "What did Col ask us to do before Monday?", answer: ["empty the cupboard under the stairs", "move the piano into the front room", "find somewhere else for the cat"], evidence: ["empty the cupboard under the stairs", "move the piano into", "somewhere else for the cat"]}
- {kind: list, question: "What does the builder's price leave out?", answer: ["Painting and decorating", "Asbestos removal", "Supply of appliances"], evidence: ["Painting and decorating", "Asbestos removal", "Supply of appliances"]}
- {kind: list, question: "What haven't we decided on yet for the kitchen?", answer: ["splashback tiles", "cupboard handles", "pendant lamp for the island"], evidence: ["splashback tiles", "cupboard handles", "pendant lamp for the island"]}
- {kind: like, question: "How much did Dee Marlow quote?", answer: "2,380 pounds", evidence: ["My total is 2,380 pounds"]}
- {kind: like, question: "How much did Stan Marlow quote?", answer: "1,560 pounds", evidence: ["My total is 1,560 pounds"]}
- {kind: yesno, question: "Is tax already in Garrity's figure?", answer: "yes", evidence: ["21,650 pounds including VAT"]}
- {kind: yesno, question: "Did Nadia approve the rot repair?", answer: "yes", evidence: ["go ahead with the rot"]}
- {kind: yesno, question: "do we need a new fuse box", answer: "yes", evidence: ["so it has to be replaced"]}
- {kind: yesno, question: "Does our home insurance company know about the building work?", answer: "yes", evidence: ["I told the house insurers"]}
- {kind: yesno, question: "Can I pay Garrity by credit card?", answer: "no", evidence: ["We don't take cards"]}
- {kind: yesno, question: "Does the builder's quote cover painting the walls?", answer: "no", evidence: ["Painting and decorating"]}
- {kind: yesno, question: "Do the bedrooms upstairs have to be rewired?", answer: "no", evidence: ["tested fine and doesn't need redoing"]}
- {kind: yesno, question: "Are we having white light switches?", answer: "no", evidence: ["brushed steel switches rather than white"]}
- {kind: silent, question: "Are the Clearline doors triple glazed?", answer: ""}
- {kind: silent, question: "Does Stan give a discount for cash?", answer: ""}
- {kind: silent, question: "did the beam pass the building control inspection", answer: ""}
- {kind: silent, question: "Will Dee fit a smoke alarm?", answer: ""}
- {kind: unanswerable, question: "How much does the new beam weigh?", answer: ""}
- {kind: unanswerable, question: "When are the garden doors being installed?", answer: ""}
- {kind: unanswerable, question: "What's the interest rate on the mortgage top-up?", answer: ""}
- {kind: unanswerable, question: "Which brand of induction hob are we getting?", answer: ""}
