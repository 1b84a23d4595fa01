files:
  safety.md: |
    # Safety rules for the root biology lab

    ## Before you start

    Nobody works at the bench until they have had the induction, which the lab manager gives on Monday mornings. Coats and eye protection go on at the yellow line. Contact lenses are not forbidden, so long as goggles are worn over them. Sandals are never acceptable, even in August, and food and drink (water included) stay in the corridor lockers.

    ## Out of hours

    Normal hours are 7:30 to 19:00 on weekdays. Outside them, staff and doctoral students may work alone if they sign the book at reception and text a buddy every 90 minutes. Undergraduates must always have a supervisor in the room. Liquid nitrogen is not to be dispensed at night by anyone.

    ## When something goes wrong

    For a splash in the eye, use the eyewash by the door for at least 15 minutes, and have someone else ring security on 4400. You may clear up a spill of less than 250 ml yourself with the kit under the main sink. For anything larger, leave the room, shut the door and keep others out until the safety officer arrives. Every accident or near miss goes on the pink form within 24 hours, however silly it felt.

    If the alarm sounds, we gather in front of the glasshouses. Do not take the lift. The bells are tested on Wednesdays at ten.
  dna-extraction.md: |
    # Leaf DNA for genotyping

    This is the quick and dirty method. It is good enough for PCR but not for long-read sequencing. Allow about two hours for 24 samples, more the first time.

    ## Have ready

    - extraction buffer at room temperature
    - chilled isopropanol
    - fresh 70% ethanol
    - two steel beads per tube

    ## Procedure

    Take a piece of leaf about the size of a fingernail. Choose young leaves, because old ones are full of phenolics that inhibit the polymerase. Add 400 µl of buffer and shake in the bead mill for 60 seconds at 25 Hz. Spin for 5 minutes at full speed, then move 300 µl of the liquid to a clean tube with an equal volume of isopropanol.

    Spin again for 10 minutes and wash once with ethanol. The pellet is often invisible, which is no cause for alarm. Leave the tubes open for no more than 20 minutes, then dissolve in 50 µl of TE. Do not vortex at this stage. The DNA keeps for a month in the fridge or several years at minus 20.

    ## Checking by PCR

    Our everyday enzyme is RedTaq, which needs 60 seconds per kilobase and already contains loading dye. RedTaq Ultra needs 15 seconds per kilobase and is reserved for cloning, as it costs six times as much. Run 32 cycles and always include a water control. If that control gives a band, throw away your primer dilutions and repeat with a freshly opened tube of water. Gels are photographed on the BlueBox imager.
  seeds.md: |
    # Sterilising and sowing seed

    ## Sterilising

    Work in the flow cabinet, and let the fan run for a quarter of an hour beforehand. Soak the seed in 10% bleach for 8 minutes. Past 12 minutes the embryos begin to die, so set a timer. Rinse five times in sterile water.

    Sown plates spend three nights in the cold room, wrapped in foil, so that all the seeds germinate on the same day. Seal them with paper tape and never with plastic film. Each plate must be marked on its base with:

    1. your initials
    2. the line number
    3. the sowing date

    Unmarked plates are thrown out on Fridays without warning. Seedlings then go upright into the growth chamber, at 22 °C with 16 hours of light, and are usually big enough for soil after ten days.

    ## Selection

    Let the agar cool to about 55 °C before adding anything from this table. Poured plates are good for four weeks.

    | Agent | Working strength | Stock kept in | Cap colour |
    |---|---|---|---|
    | Kanamycin | 50 µg/ml | Freezer A | green |
    | Hygromycin | 20 µg/ml | Fridge 2 | orange |
    | Glufosinate | 10 µg/ml | Freezer C | violet |
  waste.md: |
    # Waste

    Anything transgenic, soil included, is autoclaved at 121 °C for 30 minutes before it leaves the floor. Bags should be no more than two-thirds full and loosely tied. Blades and needles go in the yellow tub, and cracked beakers in the cardboard box beside the balance. Solvent bottles are collected on the first Thursday of the month by Greyling Disposal.

    Leftover salt buffers need no treatment and can be poured down the sink with the tap running. Gels have their own blue bucket, even though we gave up ethidium bromide years ago.

    ## Never in the autoclave

    - Liquids containing bleach
    - Flammable solvents
    - Tightly capped bottles
    - Batteries of any kind

    Only people on the trained list may start a cycle. A run takes about an hour and a half with cooling, and the last one of the day must be on by four.
  people-and-kit.md: |
    # People and equipment

    Our lab manager is Bronwen Achebe, in room 2.14. She places orders on Tuesdays, and anything over £500 needs the group leader's signature first. The safety officer, Dmitri Olander, covers the whole building and is on extension 4172. Farah Lindqvist is the trained first aider.

    ## Shared instruments

    | Instrument | Where | Looked after by | Longest booking |
    |---|---|---|---|
    | BlueBox imager | Dark room | Kenji Morrow | 30 minutes |
    | Confocal microscope | Basement B6 | Alba Ruiz | 4 hours |
    | Freeze dryer | Prep room | Sunil Varghese | 3 days |

    Book on the wall calendar. If you have not turned up within 20 minutes the slot is anybody's. Images are wiped from the instrument computers every fortnight, so copy them to the group drive, as USB sticks are banned.

    ## The minus 80

    Keep the door open for less than a minute. Should it warm past minus 65, it phones whoever is on the weekend rota. In a real breakdown, move the boxes to the empty backup on the third floor, starting with the top shelf.

    ## Pipettes and balances

    Pipettes go away for calibration each January, half of them at a time, so expect to share for a week or two. Wind them back to their largest volume when you finish. The fine balance reads to a tenth of a milligram and sulks if it is moved. Brush the pan after every use, since the next person cannot tell your sucrose from something nastier.
questions:
- {kind: direct, question: "How many PCR cycles should I run?", answer: "32 cycles", evidence: ["Run 32 cycles and always"]}
- {kind: direct, question: "How long do I soak the seed in bleach?", answer: "8 minutes", evidence: ["Soak the seed in 10% bleach"]}
- {kind: direct, question: "growth chamber temperature", answer: "22 °C", evidence: ["upright into the growth chamber"]}
- {kind: direct, question: "Who collects the solvent bottles?", answer: "Greyling Disposal", evidence: ["Solvent bottles are collected on"]}
- {kind: paraphrase, question: "Where is the fire assembly point?", answer: "in front of the glasshouses", evidence: ["we gather in front of the glasshouses"]}
- {kind: paraphrase, question: "I cut my finger this morning. What's the deadline for reporting it?", answer: "within 24 hours", evidence: ["goes on the pink form within"]}
- {kind: paraphrase, question: "where does broken glass get thrown away", answer: "in the cardboard box beside the balance", evidence: ["cracked beakers in the cardboard box"]}
- {kind: paraphrase, question: "How much plant tissue do I need for a DNA prep?", answer: "a piece of leaf about the size of a fingernail", evidence: ["about the size of a fingernail"]}
- {kind: paraphrase, question: "What's the shelf life of antibiotic agar?", answer: "four weeks", evidence: ["Poured plates are good for"]}
- {kind: paraphrase, question: "When can I transplant my young plants to pots?", answer: "after ten days", evidence: ["big enough for soil after ten days"]}
- {kind: paraphrase, question: "How late can I be before I lose my microscope reservation?", answer: "20 minutes", evidence: ["not turned up within 20 minutes"]}
- {kind: paraphrase, question: "how long should I air-dry the DNA", answer: "no more than 20 minutes", evidence: ["Leave the tubes open for"]}
- {kind: paraphrase, question: "Who approves expensive purchases?", answer: "the group leader", evidence: ["needs the group leader's signature"]}
- {kind: chain, question: "Which room is the person who gives the induction in?", answer: "room 2.14", evidence: ["the lab manager gives on Monday", "Bronwen Achebe, in room 2.14"]}
- {kind: chain, question: "What's the extension of the person who deals with large spills?", answer: "4172", evidence: ["until the safety officer arrives", "is on extension 4172"]}
- {kind: chain, question: "Who is in charge of the machine we photograph gels on?", answer: "Kenji Morrow", evidence: ["Gels are photographed on the BlueBox", "Kenji Morrow"]}
- {kind: table, question: "hygromycin working concentration", answer: "20 µg/ml", evidence: ["Hygromycin"]}
- {kind: table, question: "Which selection agent has the violet cap?", answer: "Glufosinate", evidence: ["Glufosinate"]}
- {kind: table, question: "How long can I book the confocal for?", answer: "4 hours", evidence: ["Confocal microscope"]}
- {kind: how, question: "Why shouldn't I extract from old leaves?", answer: "because old ones are full of phenolics that inhibit the polymerase", evidence: ["old ones are full of phenolics"]}
- {kind: how, question: "My negative control amplified. What should I do?", answer: "throw away your primer dilutions and repeat with a freshly opened tube of water", evidence: ["throw away your primer dilutions"]}
- {kind: how, question: "Why do plates go in the cold room after sowing?", answer: "so that all the seeds germinate on the same day", evidence: ["all the seeds germinate on"]}
- {kind: how, question: "How do we save the samples if the minus 80 fails?", answer: "move the boxes to the empty backup on the third floor, starting with the top shelf", evidence: ["move the boxes to the empty backup"]}
- {kind: list, question: "What should I prepare before extracting leaf DNA?", answer: ["extraction buffer at room temperature", "chilled isopropanol", "fresh 70% ethanol", "two steel beads per tube"], evidence: ["extraction buffer at room temperature", "chilled isopropanol", "fresh 70% ethanol", "two steel beads per tube"]}
- {kind: list, question: "what do I write on my seed plates", answer: ["your initials", "the line number", "the sowing date"], evidence: ["your initials", "the line number", "the sowing date"]}
- {kind: list, question: "Which things can't be autoclaved?", answer: ["Liquids containing bleach", "Flammable solvents", "Tightly capped bottles", "Batteries of any kind"], evidence: ["Liquids containing bleach", "Flammable solvents", "Tightly capped bottles", "Batteries of any kind"]}
- {kind: like, question: "What extension time does RedTaq need?", answer: "60 seconds per kilobase", evidence: ["which needs 60 seconds per kilobase"]}
- {kind: like, question: "What extension time should I use with RedTaq Ultra?", answer: "15 seconds per kilobase", evidence: ["RedTaq Ultra needs 15 seconds"]}
- {kind: yesno, question: "Can I wear contacts in the lab?", answer: "yes", evidence: ["Contact lenses are not forbidden"]}
- {kind: yesno, question: "I'm a PhD student. Am I allowed in on my own at the weekend?", answer: "yes", evidence: ["doctoral students may work alone"]}
- {kind: yesno, question: "is it ok to tip salt buffer down the drain", answer: "yes", evidence: ["can be poured down the sink"]}
- {kind: yesno, question: "Is it normal not to see a DNA pellet?", answer: "yes", evidence: ["The pellet is often invisible"]}
- {kind: yesno, question: "Can I autoclave a flask with bleach in it?", answer: "no", evidence: ["Liquids containing bleach"]}
- {kind: yesno, question: "May I keep a water bottle at my bench?", answer: "no", evidence: ["stay in the corridor lockers"]}
- {kind: yesno, question: "Does the lab still stain with ethidium bromide?", answer: "no", evidence: ["we gave up ethidium bromide"]}
- {kind: yesno, question: "Can I take my images off the microscope on a flash drive?", answer: "no", evidence: ["USB sticks are banned"]}
- {kind: silent, question: "Are headphones allowed at the bench?", answer: ""}
- {kind: silent, question: "Does the leaf DNA method work on frozen tissue?", answer: ""}
- {kind: silent, question: "can the steel beads be reused", answer: ""}
- {kind: silent, question: "Is there a charge for using the confocal?", answer: ""}
- {kind: unanswerable, question: "What annealing temperature should I use with RedTaq?", answer: ""}
- {kind: unanswerable, question: "What's the first aider's phone extension?", answer: ""}
- {kind: unanswerable, question: "What humidity is the growth chamber set to?", answer: ""}
- {kind: unanswerable, question: "How often are lab coats washed?", answer: ""}
