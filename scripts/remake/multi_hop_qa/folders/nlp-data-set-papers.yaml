files:
  grumble.md: |
    # Grumble: A Corpus of Complaints by Rail Passengers

    ## Abstract

    We introduce Grumble, a corpus of 18,400 short messages labelled for whether they complain and what about. Several strong baselines fall well short of people, particularly where the writer is being sarcastic.

    ## Data

    ### Collection

    Messages were gathered from the public feedback boards of six regional train operators between March 2019 and February 2020. We had hoped to include the following spring, but traffic collapsed and what remained was almost wholly about refunds. Posts shorter than five tokens were discarded, as were replies by staff. Although the boards accept Welsh, we kept only English posts.

    ### Annotation

    Each message was labelled by three undergraduate linguistics students, who first completed a two-hour tutorial on 150 practice items. Where they disagreed, the final label was chosen by a retired customer service manager who could see the whole thread. Fleiss' kappa was 0.74 for the binary decision and 0.58 for the topic. Annotators received 14 pounds an hour.

    The topic inventory, arrived at after two pilots, is:

    - delays and cancellations
    - overcrowding
    - ticket pricing
    - staff conduct

    ## Experiments

    We compare against a majority-class predictor, logistic regression over character n-grams and a BiLSTM with attention. Our own system is the hierarchical encoder of Okonedo (2021), left unchanged apart from the output layer. Because the classes are badly skewed, we report macro-F1 rather than accuracy.

    | System | Dev | Test |
    |---|---|---|
    | Majority | 31.2 | 30.8 |
    | Logistic regression | 64.5 | 63.1 |
    | BiLSTM | 69.0 | 67.7 |
    | Hierarchical encoder | 76.3 | 74.9 |
  grumble-xl.md: |
    # Grumble-XL: Scaling Complaint Detection with Weak Labels

    ## Introduction

    Hand labelling does not scale, and airlines are not railways. Grumble-XL contains 2.1 million reviews of flights in German, Spanish and Turkish. It is meant for pre-training, and we would caution against drawing conclusions about any one carrier from it.

    ## Method

    Labels were derived automatically by treating every review with one or two stars as a complaint. Three-star reviews were dropped, since a pilot showed that they mix praise and blame in nearly equal parts. To estimate the noise, two of the authors read a random sample of 600 reviews and found 9% to be mislabelled. Names and booking references were replaced with placeholders by the Maskwell tagger.

    ## Results

    Pre-training on the weak labels improves the strongest supervised system by 3.4 points. The gain is largest for Turkish, where the supervised data is thinnest, and barely measurable for German. Machine-translating the training set into English brought no improvement. A full run takes 31 hours on four GPUs, whereas fine-tuning finishes in about twenty minutes.

    ## Non-goals

    - Predicting compensation amounts
    - Detecting fake reviews
    - Ranking carriers by quality
  stovetalk.md: |
    # StoveTalk: Spoken Questions Asked While Cooking

    ## Abstract

    People with flour on their hands ask different questions from people at a keyboard. We present 940 recorded dialogues grounded in recipes, and show that present systems lose track of which step the cook has reached.

    ## Building the corpus

    ### Recording

    We used a Wizard-of-Oz design in which a hidden experimenter typed replies that a synthetic voice read aloud. The 112 participants were recruited through posters in public libraries and cooked in their own kitchens. Nobody was filmed, though everyone wore a lapel microphone. Recipes came from a community cookbook whose editors gave us permission, and sessions lasted 38 minutes on average.

    ### Transcription and labels

    Audio was transcribed by a professional agency, with hesitations and false starts retained. Crowd workers then marked the recipe span that answers each question, at 12 cents per item. We kept out careless workers by hiding one item with a known answer in every batch of ten. Anyone scoring below 85% on these was removed and their work redone.

    ### Splits

    | Portion | Dialogues | Questions |
    |---|---|---|
    | Training | 700 | 9,815 |
    | Validation | 100 | 1,377 |
    | Held-out | 140 | 2,046 |

    No recipe appears in more than one portion.

    ## Baselines and analysis

    The reference systems are BM25 sentence retrieval and a span extractor that sees the previous two turns. The latter reaches 58.2 exact match, against 87.5 for people. Reading 200 of its failures, we found three recurring causes:

    1. unresolved pronouns
    2. conversions between units
    3. ingredients the cook had substituted

    Speech recognition errors mattered less than we had feared, costing just under two points. In future work we plan to add baking, where quantities are less forgiving.
  deedner.md: |
    # DeedNER: Named Entities in Eighteenth-Century Property Deeds

    ## Sources

    Our material is 3,260 conveyances held by the Harnshire Record Office, dated 1710 to 1799. The pages were converted to text with the Quillread engine. We did not modernise the spelling, because variant forms of a surname are themselves evidence for historians. Water-damaged leaves, about one in fifteen, were set aside.

    ## Annotation scheme

    Two archivists marked persons, parishes, occupations and field names over eleven months. Entities may be nested, so that a parish can sit inside a person's title. Agreement, measured as pairwise span F1, was 91.3, and most of the remaining disputes concerned whether "widow" is an occupation (we decided that it is not).

    ## Models

    We evaluate a gazetteer lookup, a linear-chain CRF and a character-level transformer, using five-fold cross-validation grouped by decade. Somewhat to our surprise the CRF wins, with 82.6 F1 to the transformer's 80.1. We attribute this to the formulaic wording of deeds, which rewards simple features of the neighbouring words. Field names are the hardest category for every model.

    ## Availability

    The transcriptions are released under CC BY 4.0, with no registration required. The page scans remain the property of the record office and cannot be redistributed.
  related-resources.md: |
    # Supplement: shared components

    Reviewers asked for more detail on the components that our papers borrow. The encoder of Okonedo (2021) has 86 million parameters and was first trained on parliamentary debates. It should not be confused with the earlier parser by the same group, which has 12 million.

    Maskwell is a rule-based tool maintained by the University of Tarnby. Its recall on personal names is about 96%, so a few will have slipped through, and we remove any reported to us within a week. Quillread has a character error rate of 4.7% on legal handwriting and roughly twice that on private letters.

    Unless a paper says otherwise, every neural result is the mean of five random seeds. Learning rates were tuned on development data alone, and training stopped after three epochs without improvement. Differences were tested with a paired bootstrap of 10,000 resamples, which one reviewer thought excessive and another thought too few.
questions:
- {kind: direct, question: "What was Fleiss' kappa for the binary decision in Grumble?", answer: "0.74", evidence: ["kappa was 0.74 for the binary"]}
- {kind: direct, question: "How were the StoveTalk participants recruited?", answer: "through posters in public libraries", evidence: ["recruited through posters in public libraries"]}
- {kind: direct, question: "hardest category DeedNER", answer: "Field names", evidence: ["Field names are the hardest category"]}
- {kind: direct, question: "By how much does pre-training on weak labels improve the supervised system?", answer: "by 3.4 points", evidence: ["improves the strongest supervised system"]}
- {kind: paraphrase, question: "What baselines do they use for the rail complaints task?", answer: "a majority-class predictor, logistic regression over character n-grams and a BiLSTM with attention", evidence: ["We compare against a majority-class predictor"]}
- {kind: paraphrase, question: "Where does the rail complaint data come from?", answer: "the public feedback boards of six regional train operators", evidence: ["gathered from the public feedback boards"]}
- {kind: paraphrase, question: "who annotated the passenger complaints", answer: "three undergraduate linguistics students", evidence: ["labelled by three undergraduate linguistics students"]}
- {kind: paraphrase, question: "Which evaluation metric is used in the rail paper?", answer: "macro-F1", evidence: ["we report macro-F1 rather than accuracy"]}
- {kind: paraphrase, question: "What languages does the airline data set cover?", answer: "German, Spanish and Turkish", evidence: ["reviews of flights in German"]}
- {kind: paraphrase, question: "What is human performance on the cooking benchmark?", answer: "87.5", evidence: ["against 87.5 for people"]}
- {kind: paraphrase, question: "Which entity types are in the historical data set?", answer: "persons, parishes, occupations and field names", evidence: ["Two archivists marked persons"]}
- {kind: paraphrase, question: "I'd like to reuse the deeds text. What licence applies?", answer: "CC BY 4.0", evidence: ["transcriptions are released under"]}
- {kind: paraphrase, question: "how much were the StoveTalk annotators paid", answer: "12 cents per item", evidence: ["at 12 cents per item"]}
- {kind: chain, question: "How large is the model that the rail complaint authors use as their own system?", answer: "86 million parameters", evidence: ["Our own system is the hierarchical encoder", "has 86 million parameters"]}
- {kind: chain, question: "Who maintains the tool used to anonymise the flight reviews?", answer: "the University of Tarnby", evidence: ["placeholders by the Maskwell tagger", "maintained by the University of Tarnby"]}
- {kind: chain, question: "What is the error rate of the engine that turned the deeds into text?", answer: "4.7% on legal handwriting", evidence: ["converted to text with the Quillread engine", "character error rate of 4.7%"]}
- {kind: table, question: "What does the BiLSTM score on the Grumble test set?", answer: "67.7", evidence: ["67.7"]}
- {kind: table, question: "Which system got 64.5 on dev?", answer: "Logistic regression", evidence: ["64.5"]}
- {kind: table, question: "StoveTalk validation number of questions", answer: "1,377", evidence: ["1,377"]}
- {kind: how, question: "How was the airline data annotated?", answer: "automatically by treating every review with one or two stars as a complaint", evidence: ["Labels were derived automatically"]}
- {kind: how, question: "How do they control crowdsourcing quality for the cooking corpus?", answer: ["by hiding one item with a known answer in every batch of ten", "Anyone scoring below 85% on these was removed and their work redone"], evidence: ["We kept out careless workers", "Anyone scoring below 85%"]}
- {kind: how, question: "Why does the CRF beat the transformer on deeds?", answer: "the formulaic wording of deeds, which rewards simple features of the neighbouring words", evidence: ["We attribute this to the formulaic"]}
- {kind: how, question: "Why were three-star reviews left out?", answer: "a pilot showed that they mix praise and blame in nearly equal parts", evidence: ["Three-star reviews were dropped"]}
- {kind: list, question: "What topic labels does Grumble have?", answer: ["delays and cancellations", "overcrowding", "ticket pricing", "staff conduct"], evidence: ["delays and cancellations", "overcrowding", "ticket pricing", "staff conduct"]}
- {kind: list, question: "What does the StoveTalk error analysis find?", answer: ["unresolved pronouns", "conversions between units", "ingredients the cook had substituted"], evidence: ["unresolved pronouns", "conversions between units", "ingredients the cook had substituted"]}
- {kind: list, question: "Which tasks is Grumble-XL not aiming at?", answer: ["Predicting compensation amounts", "Detecting fake reviews", "Ranking carriers by quality"], evidence: ["Predicting compensation amounts", "Detecting fake reviews", "Ranking carriers by quality"]}
- {kind: like, question: "How big is Grumble?", answer: "18,400 short messages", evidence: ["a corpus of 18,400 short messages"]}
- {kind: like, question: "How big is Grumble-XL?", answer: "2.1 million reviews", evidence: ["contains 2.1 million reviews"]}
- {kind: yesno, question: "Were the Grumble annotators trained beforehand?", answer: "yes", evidence: ["first completed a two-hour tutorial"]}
- {kind: yesno, question: "do they manually check any of the weak labels", answer: "yes", evidence: ["two of the authors read a random sample"]}
- {kind: yesno, question: "Can I get the deed transcriptions without signing up?", answer: "yes", evidence: ["with no registration required"]}
- {kind: yesno, question: "Do the StoveTalk transcripts keep disfluencies?", answer: "yes", evidence: ["hesitations and false starts retained"]}
- {kind: yesno, question: "Is the rail corpus balanced?", answer: "no", evidence: ["the classes are badly skewed"]}
- {kind: yesno, question: "Does the cooking data set include video?", answer: "no", evidence: ["Nobody was filmed"]}
- {kind: yesno, question: "Does Grumble-XL try to spot fake reviews?", answer: "no", evidence: ["Detecting fake reviews"]}
- {kind: yesno, question: "is spelling normalised in DeedNER", answer: "no", evidence: ["We did not modernise the spelling"]}
- {kind: silent, question: "Were emoji stripped from the rail messages?", answer: ""}
- {kind: silent, question: "Were the StoveTalk cooks all native speakers?", answer: ""}
- {kind: silent, question: "Is the code for the deeds CRF available?", answer: ""}
- {kind: silent, question: "Does Grumble-XL include budget airlines?", answer: ""}
- {kind: unanswerable, question: "How much were the archivists paid?", answer: ""}
- {kind: unanswerable, question: "What is the inter-annotator agreement on StoveTalk?", answer: ""}
- {kind: unanswerable, question: "which website were the flight reviews scraped from", answer: ""}
- {kind: unanswerable, question: "What F1 does the gazetteer lookup reach?", answer: ""}
