files:
  ferry-grounding.md: |
    # Report 04/2023: grounding of the ferry Selkie II

    ## Narrative

    At 0642 on 9 February the Selkie II ran onto Carrick Ledge at a speed of 11 knots. She was carrying 83 passengers and 19 vehicles, and was standing in for the older Selkie, then in dry dock. Visibility had fallen to less than 200 metres shortly after departure. Four people were treated for cuts and bruises, but nobody was admitted to hospital. The vessel was pulled clear by the tug Bulwark on the evening tide, and although a ballast tank was breached, no fuel escaped.

    ## The vessels

    The Selkie was built in 1988 and is steered by conventional rudders. The Selkie II was built in 2016 and has two azimuth thrusters, whose controls work in what several officers called the opposite sense. Both are operated by Norrin Sound Ferries.

    ## Analysis

    The master had slept for about four hours in the preceding twenty-four. He missed the turn because he was answering a telephone call from the terminal about a late lorry. The off-track alarm had been muted some weeks before, as crews found that it sounded constantly in harbour. Breath tests on all the bridge team were negative.

    The Board identified these contributing factors:

    - the absence of a dedicated lookout
    - a roster allowing six early starts in succession
    - brief familiarisation with the thruster controls
  freight-derailment.md: |
    # Report 07/2023: freight derailment at Ottery Junction

    ## Summary

    On 22 May five wagons of a train loaded with crushed limestone left the rails on the approach to the junction. The driver, who was unhurt, felt a snatch and stopped within 400 metres. The train was travelling at 38 mph where 50 mph is permitted. Both lines stayed shut for nine days, and repairs were put at 3.2 million pounds.

    ## Cause

    An axle bearing on the eleventh wagon seized after water entered through a cracked seal and washed out the grease. The bearing had last been overhauled at Denholm Works. A trackside heat detector at Coldridge did register the rising temperature, but its warning went to a desk that is not staffed at night. The track itself was in good order and played no part.

    ## Sequence

    | Time | Event |
    |---|---|
    | 0215 | Train leaves the quarry |
    | 0251 | Detector reads 94 degrees |
    | 0304 | Dog walker notices sparks |
    | 0309 | First wheelset derails |
    | 0347 | Fire service arrives |

    ## Action already taken

    The wagon owner has since examined its whole fleet and withdrawn 17 wagons with similar cracking. Heat warnings are now routed straight to the signaller, who must stop the train at the next signal.
  light-aircraft.md: |
    # Bulletin 11/2023: forced landing near Hexley

    ## History of the flight

    The two-seat Tern 120 took off from Hexley for a navigation lesson with an instructor and a student aboard. About fifty minutes later, at 1,800 feet, the engine faltered and then stopped. The instructor took control, transmitted a distress call and put the aircraft down in a field of barley, where the nose leg dug in and it turned over. Both occupants got out unaided through the broken canopy. The student sustained a fractured wrist.

    ## Personnel

    The instructor, aged 58, had logged 6,400 hours, of which 310 were on type. The student had 22 hours. Neither could remember running through the cruise checks, although both recalled the checks before take-off.

    ## Examination

    The wreckage was taken to the Board's hangar, and the engine was stripped by Dr Anneke Voss. She found no mechanical defect. The left tank was empty while the right still held 41 litres, and the selector was set to the left. The aircraft carried no flight recorder and was not required to. Investigators reconstructed the route from a navigation app running on the student's tablet.
  recommendations.md: |
    # Safety recommendations: position at year end

    Addressees must reply within 90 days of publication. The Board cannot compel anyone to act, though it does publish every response, including the unhelpful ones. A recommendation is closed only when documentary proof of the change has been seen.

    | Number | Addressee | Subject | Status |
    |---|---|---|---|
    | R-31 | Norrin Sound Ferries | Ban telephone use on the bridge | Implemented |
    | R-32 | Maritime Inspectorate | Review rest hours on short crossings | Rejected |
    | R-40 | Denholm Works | Pressure-test every seal | Partly accepted |
    | R-44 | Hexley Flying School | Fit low-fuel warning lamps | Awaiting reply |

    Norrin Sound Ferries, which has its head office in Port Ellary, has also volunteered to buy a bridge simulator. Denholm Works has been owned by the Castellan Group since 2019 and says that new test rigs will be in place by next autumn. The Inspectorate declined on the ground that a national review of seafarers' hours is already under way.
  about-the-board.md: |
    # How the Board works

    ## Notifying us

    Operators must telephone the duty coordinator on 555 0142 as soon as practicable, and follow up in writing within 72 hours. Wreckage may be moved without our consent where that is needed to save life. Otherwise leave it be, and preserve the following:

    1. logbooks and maintenance records
    2. recorder data
    3. crew duty rosters

    ## Witnesses and drafts

    You may bring a friend or a solicitor to an interview, but not your manager. Statements are never passed to the police, because people speak more freely when their words cannot be used to prosecute them. Those whose reputation may be affected get 28 days to comment on a draft. Most reports appear about eleven months after the event.

    ## Staff

    The Chief Inspector is Tomas Adeyemi. Dr Anneke Voss, a metallurgist by training, joined in 2014 from a turbine manufacturer.

    ## Outside our remit

    - Military aircraft
    - Road collisions
    - Fairground rides

    ## Families and property

    A liaison officer is assigned to each bereaved family, normally within two days, and remains their contact until the investigation ends. Relatives are briefed in person a week ahead of the press. Personal belongings are cleaned and returned as soon as they have been photographed, although electronic devices may be held for up to three months while their contents are copied. Larger items are released to the owner, who is responsible for collecting them.

    ## Reopening a case

    A closed investigation will be reopened if new and significant evidence comes to light. Disagreement with the conclusions is not in itself sufficient. Requests should be made in writing to the secretary, and are considered at the next quarterly meeting. This has happened on three occasions since the Board was established.
questions:
- {kind: direct, question: "How many passengers was the ferry carrying?", answer: "83 passengers", evidence: ["carrying 83 passengers and 19 vehicles"]}
- {kind: direct, question: "Which tug pulled the ferry clear?", answer: "Bulwark", evidence: ["pulled clear by the tug Bulwark"]}
- {kind: direct, question: "Chief Inspector name", answer: "Tomas Adeyemi", evidence: ["The Chief Inspector is Tomas Adeyemi"]}
- {kind: direct, question: "When must addressees reply to a recommendation?", answer: "within 90 days of publication", evidence: ["Addressees must reply within 90 days"]}
- {kind: paraphrase, question: "How fast was the boat going when it hit the rocks?", answer: "11 knots", evidence: ["ran onto Carrick Ledge"]}
- {kind: paraphrase, question: "how much rest had the ferry captain had", answer: "about four hours in the preceding twenty-four", evidence: ["The master had slept for about"]}
- {kind: paraphrase, question: "What cargo was involved at Ottery?", answer: "crushed limestone", evidence: ["loaded with crushed limestone"]}
- {kind: paraphrase, question: "How long was the railway out of use after the derailment?", answer: "nine days", evidence: ["Both lines stayed shut"]}
- {kind: paraphrase, question: "What did the Ottery damage cost?", answer: "3.2 million pounds", evidence: ["repairs were put at 3.2 million"]}
- {kind: paraphrase, question: "What injury did the trainee pilot suffer?", answer: "a fractured wrist", evidence: ["sustained a fractured wrist"]}
- {kind: paraphrase, question: "how high was the plane when it lost power", answer: "1,800 feet", evidence: ["the engine faltered and then stopped"]}
- {kind: paraphrase, question: "I've been called in for questioning as a witness. Who can come with me?", answer: "a friend or a solicitor", evidence: ["bring a friend or a solicitor"]}
- {kind: paraphrase, question: "How long does an investigation usually take to be published?", answer: "about eleven months after the event", evidence: ["Most reports appear about eleven months"]}
- {kind: chain, question: "Who owns the place that last overhauled the failed bearing?", answer: "the Castellan Group", evidence: ["last been overhauled at Denholm Works", "owned by the Castellan Group"]}
- {kind: chain, question: "Where is the operator of the grounded ferry headquartered?", answer: "Port Ellary", evidence: ["Both are operated by Norrin Sound", "head office in Port Ellary"]}
- {kind: chain, question: "When did the person who stripped the Tern's engine join the Board?", answer: "in 2014", evidence: ["the engine was stripped by", "joined in 2014 from a turbine"]}
- {kind: table, question: "What time did the fire service get to Ottery?", answer: "0347", evidence: ["Fire service arrives"]}
- {kind: table, question: "status of R-40", answer: "Partly accepted", evidence: ["Partly accepted"]}
- {kind: table, question: "Who was told to fit low-fuel lamps?", answer: "Hexley Flying School", evidence: ["Fit low-fuel warning lamps"]}
- {kind: how, question: "Why did the ferry fail to change course?", answer: "he was answering a telephone call from the terminal about a late lorry", evidence: ["He missed the turn because"]}
- {kind: how, question: "Why did nobody act on the hot bearing alert?", answer: "its warning went to a desk that is not staffed at night", evidence: ["A trackside heat detector at Coldridge"]}
- {kind: how, question: "How did they work out where the Tern had flown?", answer: "from a navigation app running on the student's tablet", evidence: ["Investigators reconstructed the route"]}
- {kind: how, question: "Why was the rest hours recommendation turned down?", answer: "a national review of seafarers' hours is already under way", evidence: ["The Inspectorate declined on the ground"]}
- {kind: list, question: "What else contributed to the grounding?", answer: ["the absence of a dedicated lookout", "a roster allowing six early starts in succession", "brief familiarisation with the thruster controls"], evidence: ["absence of a dedicated lookout", "six early starts in succession", "brief familiarisation with the thruster"]}
- {kind: list, question: "What must we keep for the investigators after an accident?", answer: ["logbooks and maintenance records", "recorder data", "crew duty rosters"], evidence: ["logbooks and maintenance records", "recorder data", "crew duty rosters"]}
- {kind: list, question: "What does the Board not investigate?", answer: ["Military aircraft", "Road collisions", "Fairground rides"], evidence: ["Military aircraft", "Road collisions", "Fairground rides"]}
- {kind: like, question: "What year was the Selkie built?", answer: "1988", evidence: ["The Selkie was built in 1988"]}
- {kind: like, question: "What year was the Selkie II built?", answer: "2016", evidence: ["Selkie II was built in 2016"]}
- {kind: yesno, question: "Was anyone hurt on the ferry?", answer: "yes", evidence: ["treated for cuts and bruises"]}
- {kind: yesno, question: "Did the Hexley instructor send a mayday?", answer: "yes", evidence: ["transmitted a distress call"]}
- {kind: yesno, question: "can we shift wreckage to rescue someone before the Board agrees", answer: "yes", evidence: ["Wreckage may be moved without our consent"]}
- {kind: yesno, question: "Was there any fuel left in the Tern?", answer: "yes", evidence: ["the right still held 41 litres"]}
- {kind: yesno, question: "Was the freight train speeding?", answer: "no", evidence: ["38 mph where 50 mph is permitted"]}
- {kind: yesno, question: "Did the grounding cause an oil spill?", answer: "no", evidence: ["no fuel escaped"]}
- {kind: yesno, question: "Would the Board look into a fairground ride accident?", answer: "no", evidence: ["Fairground rides"]}
- {kind: yesno, question: "Will the police see my witness statement?", answer: "no", evidence: ["never passed to the police"]}
- {kind: silent, question: "Was the ferry's master dismissed?", answer: ""}
- {kind: silent, question: "Was the Ottery train driver tested for drugs?", answer: ""}
- {kind: silent, question: "was the Tern 120 insured", answer: ""}
- {kind: silent, question: "Can witnesses claim travel costs for an interview?", answer: ""}
- {kind: unanswerable, question: "How much did the ferry cost to repair?", answer: ""}
- {kind: unanswerable, question: "How old was the student pilot?", answer: ""}
- {kind: unanswerable, question: "Who manufactured the cracked bearing seal?", answer: ""}
- {kind: unanswerable, question: "When did Tomas Adeyemi join the Board?", answer: ""}
