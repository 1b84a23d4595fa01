files:
  lives.md: |
    # Some Ellerwick lives

    ## Josiah Thackray (1788–1861)

    Josiah Thackray was born at Coldbeck, the fourth son of a drover, and walked into Ellerwick at fourteen with a borrowed coat. He made his fortune in rope, supplying first the herring boats and later the collieries. In 1816 he took as his wife Hannah Mewes, a chandler's widow. They had no children. Though he never learned to write more than his name, he was twice chosen mayor, and he was carried off by pneumonia after insisting on opening the regatta in a downpour.

    ## Edwin Thackray (1822–1899)

    Edwin Thackray, often taken for Josiah's son, was in fact no relation. He was born at Stainby Cross and learned his profession in the office of a railway engineer. His buildings are easily known by their bands of yellow brick. He stood for Parliament in 1874 and lost by 61 votes, after which he gave his leisure to breeding pigeons.

    ## Dr Adela Frome (1851–1938)

    The town's first woman physician qualified at Zurich, no college at home being willing to admit her. She put up her plate in Sheep Street in 1882. During the typhoid of 1893 she traced the infection by marking every sick household on a map of the milk rounds. She refused a medal for this, but accepted a bicycle. Her ashes were scattered on Gannet Head.

    ## Wilfred Oake (1904–1977)

    Oake earned his living as a postman and painted only on Sundays, mostly on offcuts of sailcloth. Wholly self-taught, he sold nothing until he was past fifty. A lame foot kept him out of the war. His best-known picture, Low Water with Nuns, was found behind a wardrobe after his death and now belongs to the town museum.
  infirmary.md: |
    # The Infirmary

    The Infirmary began in 1834 as six beds over a corn merchant's, in the fright that followed the cholera. Subscribers of a guinea a year could each recommend two patients. Accident cases needed no letter and were taken in at any hour. The present building on Windmill Bank was designed by Edwin Thackray and opened in 1871, the site being chosen because the doctors believed sea air would keep wounds from festering.

    ## Those not admitted under the first rules

    - Children under seven
    - Persons with smallpox
    - Servants of subscribers
    - Anyone judged incurable

    ## Later years

    Electric light came in 1902, and an X-ray apparatus, bought with the takings of a three-day bazaar, in 1909. The children's ward was founded by Dr Adela Frome, who bullied the governors for nine years to get it. In the first war the hospital took 2,300 wounded soldiers. The maternity wing closed in 1988 despite a petition, and mothers have since had to go to Marlby. The rest remains in use, chiefly for day surgery.
  school-and-library.md: |
    # Learning

    ## The Grammar School

    The school owes its existence to Dame Alice Purefoy, who in 1609 left the rents of two farms for the teaching of twelve poor boys. It met in the church porch loft until 1740. Girls were first let in during 1921, and fees were abolished in 1945. There have been no boarders since the dormitory roof fell in, fortunately during the holidays. Pupils still wear a sprig of rosemary on Founder's Day.

    | Head | Years | Remembered for |
    |---|---|---|
    | Rev. Silas Crabbe | 1798–1841 | keeping a tame otter |
    | Matthew Orde | 1841–1880 | the first laboratory |
    | Lionel Pask | 1880–1919 | compulsory sea bathing |
    | Miss Enid Garrow | 1919–1952 | the school orchestra |

    ## The Free Library

    The ratepayers twice voted down a library, fearing that novels would make their apprentices idle. It was built in the end with £4,000 from the will of Josiah Thackray, and opened its doors in 1866. Readers could not browse, but asked at a hatch, until 1924. The flood of 1953 ruined some nine thousand volumes, though the parish registers, being upstairs, came to no harm. Its treasures today are:

    - the market charter of 1284
    - a whaler's illustrated log
    - the Purefoy prayer book
  harbour.md: |
    # The Harbour Trust and the lifeboat

    Until 1807 the quay belonged to the lord of the manor, who took the dues and mended nothing. An Act of that year handed it to fifteen trustees, five of whom had to be working fishermen. They paid for the north pier by charging a penny on every barrel of herring landed for thirty years. Trade was at its height in 1911, when 340 boats worked from the port. The Trust has never been taken over by the council, and now lives mainly on yacht moorings.

    ## The lifeboat

    The station was opened in 1852. Its blackest day was 9 November 1886, when the boat overturned on the bar while going to a Norwegian timber ship, and eleven of the thirteen crew drowned. The coxswain, Reuben Sayle, lived, and was back at sea within the month. Horses were used for launching until a tractor arrived in 1936. The crew are unpaid to this day, save for the mechanic.

    | Boat | On station | Lives saved |
    |---|---|---|
    | Good Intent | 1852–1886 | 94 |
    | Mary Purslow | 1887–1931 | 163 |
    | Northern Friend | 1931–1974 | 208 |
  museum.md: |
    # The town museum

    The museum grew out of the cabinet of the Philosophical Society, a dining club of clergymen and fossil hunters. When the Society was wound up in 1927 it sold everything to the borough for one shilling. After decades in packing cases the collection found a home in the old Customs House, where it has been since 1961. The first curator, Nora Bellwether, served without salary and is said to have slept there.

    Thieves took the mayor's silver oar in 1979. It came back by post six years later, with no note, and nobody was ever charged. Admission has always been free, although the rooms are shut from November to Easter. The Friends, formed in 1990, have so far paid for:

    1. a lift to the upper gallery
    2. the cleaning of the whale skeleton
    3. a working model of the ropewalk

    ## The Society's papers

    The minute books came with the collection, and run without a break from 1823 to the last dinner. They record rather more about the wine than about the lectures. A weather diary kept by successive secretaries is the longest on this coast, and is still consulted by people studying storms. The letters, in fourteen boxes, have been only partly catalogued, and may be seen by appointment on Tuesday afternoons.
questions:
- {kind: direct, question: "When was the lifeboat station opened?", answer: "1852", evidence: ["The station was opened in 1852"]}
- {kind: direct, question: "Who was the museum's first curator?", answer: "Nora Bellwether", evidence: ["The first curator, Nora Bellwether"]}
- {kind: direct, question: "wilfred oake best-known picture", answer: "Low Water with Nuns", evidence: ["Low Water with Nuns"]}
- {kind: direct, question: "When did the Infirmary's maternity wing close?", answer: "1988", evidence: ["The maternity wing closed in 1988"]}
- {kind: paraphrase, question: "What did Josiah Thackray die of?", answer: "pneumonia", evidence: ["carried off by pneumonia"]}
- {kind: paraphrase, question: "Who was Josiah married to?", answer: "Hannah Mewes", evidence: ["took as his wife Hannah Mewes"]}
- {kind: paraphrase, question: "where did Adela Frome study medicine", answer: "Zurich", evidence: ["physician qualified at Zurich"]}
- {kind: paraphrase, question: "What was the artist Wilfred Oake's day job?", answer: "a postman", evidence: ["earned his living as a postman"]}
- {kind: paraphrase, question: "When did the grammar school go co-educational?", answer: "1921", evidence: ["Girls were first let in"]}
- {kind: paraphrase, question: "How many books were lost to water damage?", answer: "some nine thousand volumes", evidence: ["ruined some nine thousand volumes"]}
- {kind: paraphrase, question: "My ancestor was a lifeboatman. How many men died in the capsize?", answer: "eleven of the thirteen crew", evidence: ["eleven of the thirteen crew drowned"]}
- {kind: paraphrase, question: "What was stolen from the museum?", answer: "the mayor's silver oar", evidence: ["Thieves took the mayor's silver oar"]}
- {kind: paraphrase, question: "what year did the fishing industry peak", answer: "1911", evidence: ["Trade was at its height in 1911"]}
- {kind: chain, question: "What trade made the library's benefactor rich?", answer: "rope", evidence: ["from the will of Josiah Thackray", "made his fortune in rope"]}
- {kind: chain, question: "What hobby did the architect of the Infirmary take up?", answer: "breeding pigeons", evidence: ["was designed by Edwin Thackray", "his leisure to breeding pigeons"]}
- {kind: chain, question: "In which building would I find Oake's most famous painting?", answer: "the old Customs House", evidence: ["now belongs to the town museum", "a home in the old Customs House"]}
- {kind: table, question: "How many lives did the Mary Purslow save?", answer: "163", evidence: ["Mary Purslow"]}
- {kind: table, question: "Which headmaster had a tame otter?", answer: "Rev. Silas Crabbe", evidence: ["keeping a tame otter"]}
- {kind: table, question: "Enid Garrow years as head", answer: "1919–1952", evidence: ["Miss Enid Garrow"]}
- {kind: how, question: "How did Dr Frome find the source of the typhoid?", answer: "by marking every sick household on a map of the milk rounds", evidence: ["marking every sick household"]}
- {kind: how, question: "Why was the hospital put on Windmill Bank?", answer: "because the doctors believed sea air would keep wounds from festering", evidence: ["the doctors believed sea air"]}
- {kind: how, question: "How was the north pier financed?", answer: "by charging a penny on every barrel of herring landed for thirty years", evidence: ["a penny on every barrel"]}
- {kind: how, question: "Why did townspeople oppose a library at first?", answer: "fearing that novels would make their apprentices idle", evidence: ["novels would make their apprentices idle"]}
- {kind: list, question: "Who was turned away by the early Infirmary?", answer: ["Children under seven", "Persons with smallpox", "Servants of subscribers", "Anyone judged incurable"], evidence: ["Children under seven", "Persons with smallpox", "Servants of subscribers", "Anyone judged incurable"]}
- {kind: list, question: "What are the most precious things the library holds?", answer: ["the market charter of 1284", "a whaler's illustrated log", "the Purefoy prayer book"], evidence: ["the market charter of 1284", "a whaler's illustrated log", "the Purefoy prayer book"]}
- {kind: list, question: "what have the Friends of the museum funded", answer: ["a lift to the upper gallery", "the cleaning of the whale skeleton", "a working model of the ropewalk"], evidence: ["lift to the upper gallery", "cleaning of the whale skeleton", "working model of the ropewalk"]}
- {kind: like, question: "Where was Josiah Thackray born?", answer: "Coldbeck", evidence: ["was born at Coldbeck"]}
- {kind: like, question: "What is Edwin Thackray's birthplace?", answer: "Stainby Cross", evidence: ["born at Stainby Cross"]}
- {kind: yesno, question: "Did Reuben Sayle survive the 1886 disaster?", answer: "yes", evidence: ["The coxswain, Reuben Sayle, lived"]}
- {kind: yesno, question: "Did the parish registers make it through the flood?", answer: "yes", evidence: ["being upstairs, came to no harm"]}
- {kind: yesno, question: "is the Harbour Trust still independent of the council", answer: "yes", evidence: ["never been taken over by the council"]}
- {kind: yesno, question: "Was Josiah Thackray mayor more than once?", answer: "yes", evidence: ["he was twice chosen mayor"]}
- {kind: yesno, question: "Were Edwin and Josiah Thackray from the same family?", answer: "no", evidence: ["was in fact no relation"]}
- {kind: yesno, question: "Did the Infirmary originally take smallpox patients?", answer: "no", evidence: ["Persons with smallpox"]}
- {kind: yesno, question: "Did Oake go to art school?", answer: "no", evidence: ["Wholly self-taught, he sold nothing"]}
- {kind: yesno, question: "Can I visit the museum in January?", answer: "no", evidence: ["shut from November to Easter"]}
- {kind: silent, question: "Did Adela Frome ever marry?", answer: ""}
- {kind: silent, question: "Was the crew of the Norwegian timber ship rescued?", answer: ""}
- {kind: silent, question: "is photography allowed in the museum", answer: ""}
- {kind: silent, question: "Did Edwin Thackray design any churches?", answer: ""}
- {kind: unanswerable, question: "Who was the first librarian of the Free Library?", answer: ""}
- {kind: unanswerable, question: "How much did the Infirmary's X-ray apparatus cost?", answer: ""}
- {kind: unanswerable, question: "Where was Wilfred Oake born?", answer: ""}
- {kind: unanswerable, question: "How many people died in the typhoid outbreak of 1893?", answer: ""}
