files:
  curlew-nests.md: |
    # Curlew nest survival on Brackden Moor

    ## Study area

    The moor covers 1,850 hectares of blanket bog and rough pasture, rising to 540 m. Sheep are present all year, and a small herd of cattle is turned out in June. The heather has not been burned since 2009, although the old strips can still be made out from the road.

    ## Methods

    We located nests by watching from a parked vehicle until an off-duty adult walked back to the eggs. Dragging a rope, the usual method, was tried for a morning and given up as too disruptive. Of the 64 nests found, 28 were enclosed with electric fencing and the rest left open. A temperature logger under each clutch told us the hour at which incubation stopped. Chicks were ringed by Maud Ferriby at about ten days old.

    ## Results

    Hatching success was 79% inside fences and 33% outside. Foxes accounted for most of the losses, with crows a distant second and two clutches trampled by ewes. Fencing made no difference to fledging, because the young wander out under the lowest wire within two days of hatching. The earliest egg was laid on 19 April and the latest on 2 June, the latter almost certainly a second attempt.

    The cameras recorded the following taking eggs:

    - red fox
    - carrion crow
    - stoat
    - a single hedgehog
  newt-ponds.md: |
    # Crested newts in restored farm ponds

    ## Background

    Most ponds in the parish had grown over with willow by the 1990s. Four were dug out in the autumn of 2020, at a cost of roughly 2,300 pounds each, and we have followed them since. No animals were introduced, but newts had found all four by the second spring.

    ## Survey

    Bottle traps were set at dusk and lifted before eight the next morning. We stopped trapping whenever the air fell below 5 degrees, since newts are then hardly moving and a zero means little. Individuals were recognised from photographs of the black blotches on the belly, which stay the same throughout adult life. Water samples for DNA testing went to the Aldmere laboratory.

    | Pond | Greatest depth | Peak count | Dominant plant |
    |---|---|---|---|
    | Marl Pit | 1.8 m | 47 | broad-leaved pondweed |
    | Marl Pit East | 0.9 m | 12 | water crowfoot |
    | Horse Wash | 1.2 m | 26 | stonewort |
    | Dovecote | 2.4 m | 3 | duckweed |

    ## Notes on single ponds

    Marl Pit is fed by a chalk spring and held water right through the drought. Marl Pit East is fed by a field drain and was dry by mid-July. The poor showing at Dovecote is probably due to sticklebacks, which arrived with a winter flood and eat the larvae. We have asked the owner about draining it but have had no reply.
  saltmarsh.md: |
    # Grazing and sediment on the Wendle saltmarsh

    ## Design

    Twelve pairs of plots, each 10 m square, were laid out along the shore in 2018. One of each pair, chosen by the toss of a coin, was closed to cattle. Plant cover was scored every August by the same observer, which we think matters more than the choice of scale. Accretion was measured as the depth of mud above a buried layer of white feldspar.

    ## Findings

    Ungrazed plots gained 7.2 mm of sediment a year, compared with 4.1 mm in the grazed ones. Taller stems slow the incoming tide, so that more silt has time to settle. The price was paid in variety, as sea couch smothered the smaller plants and species per quadrat fell from nine to four. Wintering geese avoided the tall swards altogether, whereas spiders were three times as numerous there.

    One pair was lost to a storm surge in January 2021 and is omitted throughout. We fitted linear mixed models with pair as a random effect. The work was supported by the Wendle Estuary Trust, which had no say in the analysis.

    ## Not measured in this study

    - Methane emissions
    - Root biomass
    - Use of the creeks by young fish
  bumblebees.md: |
    # Bumblebees on road verges: second season

    Thirty volunteers walked fixed routes of 500 m once a fortnight from May to September. Walks went ahead only between ten and four on dry days, and we gave up on the bypass after one alarming afternoon with the lorries. Bees were named on the wing where possible, and awkward ones were held briefly in a tube and let go. None was killed. Doubtful photographs were referred to Idris Penhale.

    | Mowing regime | Bees per walk | Flowering species |
    |---|---|---|
    | Monthly | 2.6 | 8 |
    | Once in late summer | 11.4 | 23 |
    | Never cut | 6.9 | 14 |

    Knapweed drew more visits than any other flower, though white clover was important in the June gap. Traffic volume had no detectable effect on numbers. We were pleased to see the moss carder, last reported in the district in 1987, at two sites near the old quarry.

    Our advice to the highways department is short:

    1. Delay cutting until September
    2. Rake off the clippings
    3. Leave a metre standing beside the hedge
  station-notes.md: |
    # Field station: people and services

    Maud Ferriby has held a ringing permit since 1996 and is based at the Skelder Bird Observatory. She takes two trainees a year and the waiting list is long. Idris Penhale is curator of insects at the county museum, and would rather have three sharp pictures than thirty blurred ones.

    The Aldmere laboratory returns results within 15 working days, or within five for a surcharge. Soil cores go to Thornleigh College instead, where six weeks is nearer the mark. Boots and nets must be disinfected between wetlands, even those on the same farm. Raw counts from all projects are deposited with the regional records centre each December.

    ## Working alone

    Write your route and expected return on the whiteboard before you leave, and rub it out when you are back. If you are ninety minutes overdue the warden will ring you, and after two hours she will come looking. There is no signal beyond the shooting hut, so take the satellite messenger from the drawer under the kettle. On the shore, start walking in three hours before high water, however near you are to finishing a quadrat.

    ## Borrowing equipment

    Balances, callipers and hand lenses may be signed out for a week at a time. The survey-grade GPS is lent by the day and has to be booked, since the geographers want it too. Please dry everything before it goes back on the shelf.
questions:
- {kind: direct, question: "What was curlew hatching success inside the fences?", answer: "79%", evidence: ["Hatching success was 79% inside fences"]}
- {kind: direct, question: "When were the newt bottle traps set?", answer: "at dusk", evidence: ["Bottle traps were set at dusk"]}
- {kind: direct, question: "How much sediment did ungrazed plots gain?", answer: "7.2 mm of sediment a year", evidence: ["Ungrazed plots gained 7.2 mm"]}
- {kind: direct, question: "moss carder last reported", answer: "in 1987", evidence: ["last reported in the district"]}
- {kind: paraphrase, question: "How big is the curlew site?", answer: "1,850 hectares", evidence: ["The moor covers 1,850 hectares"]}
- {kind: paraphrase, question: "What was the main predator of the curlews?", answer: "Foxes", evidence: ["Foxes accounted for most of the losses"]}
- {kind: paraphrase, question: "I have an overgrown pond myself. What price should I expect for restoring one?", answer: "roughly 2,300 pounds each", evidence: ["Four were dug out in the autumn"]}
- {kind: paraphrase, question: "when is it too cold to survey amphibians", answer: "below 5 degrees", evidence: ["whenever the air fell below 5 degrees"]}
- {kind: paraphrase, question: "Who funded the saltmarsh research?", answer: "the Wendle Estuary Trust", evidence: ["supported by the Wendle Estuary Trust"]}
- {kind: paraphrase, question: "What statistics were used for the grazing experiment?", answer: "linear mixed models with pair as a random effect", evidence: ["We fitted linear mixed models"]}
- {kind: paraphrase, question: "Which plant did the bumblebees like best?", answer: "Knapweed", evidence: ["Knapweed drew more visits"]}
- {kind: paraphrase, question: "how often were the bee transects surveyed", answer: "once a fortnight from May to September", evidence: ["Thirty volunteers walked fixed routes"]}
- {kind: paraphrase, question: "Where is the original data archived?", answer: "with the regional records centre", evidence: ["Raw counts from all projects"]}
- {kind: chain, question: "Where is the person who ringed the curlew chicks based?", answer: "the Skelder Bird Observatory", evidence: ["Chicks were ringed by Maud Ferriby", "based at the Skelder Bird Observatory"]}
- {kind: chain, question: "How long does the pond DNA testing take to come back?", answer: "within 15 working days, or within five for a surcharge", evidence: ["Water samples for DNA testing", "returns results within 15 working days"]}
- {kind: chain, question: "What job does the person who checks doubtful bee photos have?", answer: "curator of insects at the county museum", evidence: ["Doubtful photographs were referred", "curator of insects at the county museum"]}
- {kind: table, question: "How deep is Horse Wash pond?", answer: "1.2 m", evidence: ["Horse Wash"]}
- {kind: table, question: "Which pond is dominated by duckweed?", answer: "Dovecote", evidence: ["duckweed"]}
- {kind: table, question: "bees per walk on verges that are never cut", answer: "6.9", evidence: ["Never cut"]}
- {kind: how, question: "How did they find the curlew nests?", answer: "by watching from a parked vehicle until an off-duty adult walked back to the eggs", evidence: ["We located nests by watching"]}
- {kind: how, question: "Why didn't the fences help more chicks fledge?", answer: "the young wander out under the lowest wire within two days of hatching", evidence: ["Fencing made no difference to fledging"]}
- {kind: how, question: "How can they tell one newt from another?", answer: "from photographs of the black blotches on the belly, which stay the same throughout adult life", evidence: ["Individuals were recognised from photographs"]}
- {kind: how, question: "Why does the marsh build up faster without cattle?", answer: "Taller stems slow the incoming tide, so that more silt has time to settle", evidence: ["Taller stems slow the incoming tide"]}
- {kind: list, question: "Which animals were filmed raiding nests?", answer: ["red fox", "carrion crow", "stoat", "a single hedgehog"], evidence: ["red fox", "carrion crow", "stoat", "a single hedgehog"]}
- {kind: list, question: "What do they recommend for managing verges?", answer: ["Delay cutting until September", "Rake off the clippings", "Leave a metre standing beside the hedge"], evidence: ["Delay cutting until September", "Rake off the clippings", "Leave a metre standing"]}
- {kind: list, question: "What did the saltmarsh study leave unmeasured?", answer: ["Methane emissions", "Root biomass", "Use of the creeks by young fish"], evidence: ["Methane emissions", "Root biomass", "creeks by young fish"]}
- {kind: like, question: "Where does Marl Pit get its water?", answer: "a chalk spring", evidence: ["fed by a chalk spring"]}
- {kind: like, question: "Where does Marl Pit East get its water?", answer: "a field drain", evidence: ["fed by a field drain"]}
- {kind: yesno, question: "Did the newts colonise the ponds on their own?", answer: "yes", evidence: ["No animals were introduced"]}
- {kind: yesno, question: "Was the saltmarsh treatment assigned at random?", answer: "yes", evidence: ["chosen by the toss of a coin"]}
- {kind: yesno, question: "is there livestock on Brackden Moor in winter", answer: "yes", evidence: ["Sheep are present all year"]}
- {kind: yesno, question: "Do I have to clean my boots between two ponds on one farm?", answer: "yes", evidence: ["Boots and nets must be disinfected"]}
- {kind: yesno, question: "Did they record methane on the marsh?", answer: "no", evidence: ["Methane emissions"]}
- {kind: yesno, question: "Did busier roads have fewer bumblebees?", answer: "no", evidence: ["Traffic volume had no detectable effect"]}
- {kind: yesno, question: "Were all the curlew nests fenced?", answer: "no", evidence: ["28 were enclosed with electric fencing"]}
- {kind: yesno, question: "Did excluding cattle increase plant diversity?", answer: "no", evidence: ["fell from nine to four"]}
- {kind: silent, question: "Are foxes culled on Brackden Moor?", answer: ""}
- {kind: silent, question: "Do toads breed in the restored ponds?", answer: ""}
- {kind: silent, question: "did the bee volunteers get travel expenses", answer: ""}
- {kind: silent, question: "Do redshank nest in the saltmarsh plots?", answer: ""}
- {kind: unanswerable, question: "What voltage were the nest fences?", answer: ""}
- {kind: unanswerable, question: "How much is Aldmere's surcharge for fast results?", answer: ""}
- {kind: unanswerable, question: "Who owns Dovecote pond?", answer: ""}
- {kind: unanswerable, question: "How many cattle graze the Wendle marsh?", answer: ""}
