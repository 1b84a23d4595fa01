files:
  arriving.md: |
    # Your first weeks in Earth Sciences

    Congratulations, and welcome to Aldermoor. This guide is kept up by older students, who have tried to put down everything they wish somebody had told them.

    ## Registration

    You must register in person by 10 October, or your first stipend payment will be held back. The queue in the Great Hall is shortest just after lunch. Take with you:

    - your offer letter
    - original degree certificates
    - proof of a bank account

    ## Desks and keys

    Desks are allocated by the Building Manager, and first-years normally end up in the attic (warm in June, arctic in January). An office key needs a £15 deposit. Your campus card opens the front door from 07:00 to 22:00, and round the clock once you have passed the lone-working quiz. Everybody gets a laptop, which remains the property of the department and goes back when you leave.

    ## Meeting people

    The departmental seminar is on Tuesdays at 16:00, and attendance is expected even when the subject is far from your own. Cake appears in the Map Room on Friday mornings. You will also be paired with a second-year buddy, deliberately from another research group so that you can speak freely about your own.
  progress.md: |
    # Supervision and milestones

    ## Supervisors

    You have two supervisors and should see the main one at least once a fortnight. It is your job, not theirs, to write up each meeting in the online log. If the relationship isn't working, talk in confidence to the Graduate Tutor, who can arrange a change without your having to confront anyone.

    ## Deadlines

    | Milestone | Due | Length |
    |---|---|---|
    | Research plan | month 3 | 1,500 words |
    | Confirmation report | month 10 | 9,000 words |
    | Thesis outline | month 30 | four pages |
    | Final thesis | month 48 | 70,000 words |

    The confirmation report is followed by an interview with two assessors from outside your project. Supervisors are not allowed in the room. A few people each year are asked to try again, and they have twelve weeks to resubmit.

    ## Finishing

    Give the Examinations Office two months' notice of your intention to submit. Published papers may be included as chapters, though not without a statement of who did what. We stopped asking for bound copies some years ago, and a PDF is all that is wanted. The viva usually takes place within 90 days of submission, and minor corrections are due six weeks after that.
  money.md: |
    # Money

    ## Stipend

    Departmental studentships pay £19,400 a year for three and a half years. The money arrives quarterly in advance, which feels like riches in October and rather less so by December. If something goes badly wrong, the hardship fund makes grants of up to £900 that need not be repaid.

    ## Research allowance

    You have £1,200 a year for conferences, fieldwork and consumables. Anything unspent carries forward to the next year. To buy something, raise a requisition in the finance portal and quote your project code, rather than paying yourself and hoping.

    ### Outside the allowance

    - thesis proofreading
    - visa fees
    - home broadband
    - furniture of any kind

    ## Teaching

    Demonstrating in undergraduate practicals is optional and pays £17.60 an hour. You may do no more than six hours a week, since the funders regard you as a full-time researcher. The half-day workshop on small-group teaching has to come first. Slots are handed out by the Teaching Coordinator in September, and the popular field classes go within a day.

    ## Time away

    Students are entitled to 30 days of holiday a year besides the university's closure days. The stipend continues through illness for up to 13 weeks, and through parental leave for 26 weeks.
  facilities.md: |
    # Labs, computing and fieldwork

    ## Instruments

    | Instrument | Room | Hourly charge |
    |---|---|---|
    | Electron microprobe | B12 | £38 |
    | X-ray diffractometer | G07 | £16 |
    | Mass spectrometer | B03 | £52 |
    | Rock saw | Yard workshop | free |

    Bookings open three weeks ahead and are forfeited if you turn up more than 20 minutes late. Hydrofluoric acid must never be used outside office hours, whatever your experience, because the trained first aiders have gone home by then.

    ## The cluster

    Our cluster is called Basalt. To get an account, complete the introductory Linux module and forward the certificate to the computing officer. Jobs are killed after 72 hours. Your home directory holds 200 GB and is backed up nightly, whereas scratch is not backed up at all and is wiped every 60 days. Somebody learns this the hard way each year.

    ## Fieldwork

    A risk assessment is due four weeks before departure for overseas trips and one week before for domestic ones. The Safety Officer signs it. The store will lend you the following at no cost:

    - satellite phones
    - hard hats
    - two-person tents
    - compass clinometers

    You can drive the department's pickup if you are over 23 and have held a licence for two years.
  people.md: |
    # Who's who

    ## Academic staff

    Dr Helen Varga is the Graduate Tutor, and her office is room 2.14. Professor Anton Varga (no relation, and tired of being asked) chairs the ethics committee from room 3.02. Their post is forever being mixed up, so do use first names. The Head of Department, Professor Nkechi Dalby, hosts a lunch for new students in November.

    ## Support staff

    Owen Treloar is the Building Manager and can generally be found in the loading bay. Priya Lindqvist, our Safety Officer, works Monday to Wednesday only, so plan your paperwork around that. The Teaching Coordinator is Sam Okonedo. For letters confirming your student status, which landlords and embassies often want, ask Bea Marchetti at reception and allow three working days.

    ## Student representatives

    Two reps are elected each February to sit on the graduate committee. They also run the annual retreat, which for the last few years has been at a hostel on Lake Senner. Partners are welcome to come, but do not get the subsidised rate.

    ## Keeping this guide useful

    The reps go through these pages every August, usually in a hurry, so a detail or two will have drifted by the time you read them. Where we disagree with the university's formal regulations, the regulations win. Corrections can be left in the shoebox by the pigeonholes or raised at the student forum, which meets in the fifth week of each term. And if you feel that everybody else knows what they are doing, rest assured that they are thinking the same about you.
questions:
- {kind: direct, question: "When is the departmental seminar?", answer: "Tuesdays at 16:00", evidence: ["The departmental seminar is on"]}
- {kind: direct, question: "office key deposit", answer: "£15", evidence: ["An office key needs"]}
- {kind: direct, question: "How much does demonstrating pay?", answer: "£17.60 an hour", evidence: ["is optional and pays"]}
- {kind: direct, question: "When are minor corrections due after the viva?", answer: "six weeks after that", evidence: ["minor corrections are due"]}
- {kind: paraphrase, question: "What's the last date to enrol?", answer: "10 October", evidence: ["You must register in person"]}
- {kind: paraphrase, question: "how often am I meant to meet my primary advisor", answer: "at least once a fortnight", evidence: ["should see the main one"]}
- {kind: paraphrase, question: "How much vacation do I get?", answer: "30 days of holiday a year besides the university's closure days", evidence: ["Students are entitled to 30 days"]}
- {kind: paraphrase, question: "I'm broke and can't make rent. How much emergency help is available?", answer: "grants of up to £900", evidence: ["the hardship fund makes grants"]}
- {kind: paraphrase, question: "max runtime on Basalt", answer: "72 hours", evidence: ["Jobs are killed after"]}
- {kind: paraphrase, question: "If I'm having a baby, how long will I still be paid?", answer: "26 weeks", evidence: ["through parental leave for 26 weeks"]}
- {kind: paraphrase, question: "Who can give me proof that I study here for a flat application?", answer: "Bea Marchetti", evidence: ["letters confirming your student status"]}
- {kind: paraphrase, question: "If I fail confirmation, how long is there for a second attempt?", answer: "twelve weeks", evidence: ["they have twelve weeks to resubmit"]}
- {kind: paraphrase, question: "How far in advance can I reserve time on lab equipment?", answer: "three weeks ahead", evidence: ["Bookings open three weeks ahead"]}
- {kind: chain, question: "Which days is the person who signs risk assessments in?", answer: "Monday to Wednesday only", evidence: ["The Safety Officer signs it", "works Monday to Wednesday only"]}
- {kind: chain, question: "Where can I find whoever allocates the desks?", answer: "in the loading bay", evidence: ["Desks are allocated by", "found in the loading bay"]}
- {kind: chain, question: "what's the name of the person giving out demonstrating slots", answer: "Sam Okonedo", evidence: ["Slots are handed out by", "The Teaching Coordinator is Sam Okonedo"]}
- {kind: table, question: "How long should the confirmation report be?", answer: "9,000 words", evidence: ["9,000 words"]}
- {kind: table, question: "Which instrument is in G07?", answer: "X-ray diffractometer", evidence: ["X-ray diffractometer"]}
- {kind: table, question: "What does an hour on the mass spectrometer cost?", answer: "£52", evidence: ["Mass spectrometer"]}
- {kind: how, question: "How do I get access to the cluster?", answer: "complete the introductory Linux module and forward the certificate to the computing officer", evidence: ["complete the introductory Linux module"]}
- {kind: how, question: "Why is there a cap on teaching hours?", answer: "since the funders regard you as a full-time researcher", evidence: ["the funders regard you"]}
- {kind: how, question: "Why is my buddy from a different group?", answer: "so that you can speak freely about your own", evidence: ["you can speak freely"]}
- {kind: how, question: "My supervisor and I don't get on. How do I switch?", answer: "talk in confidence to the Graduate Tutor, who can arrange a change without your having to confront anyone", evidence: ["talk in confidence to the Graduate Tutor"]}
- {kind: list, question: "What should I bring to registration?", answer: ["your offer letter", "original degree certificates", "proof of a bank account"], evidence: ["your offer letter", "original degree certificates", "proof of a bank account"]}
- {kind: list, question: "what field gear can I borrow", answer: ["satellite phones", "hard hats", "two-person tents", "compass clinometers"], evidence: ["satellite phones", "hard hats", "two-person tents", "compass clinometers"]}
- {kind: list, question: "What can't I spend my research allowance on?", answer: ["thesis proofreading", "visa fees", "home broadband", "furniture of any kind"], evidence: ["thesis proofreading", "visa fees", "home broadband", "furniture of any kind"]}
- {kind: like, question: "Which room is Helen Varga in?", answer: "room 2.14", evidence: ["her office is room 2.14"]}
- {kind: like, question: "Where is Anton Varga's office?", answer: "room 3.02", evidence: ["the ethics committee from room 3.02"]}
- {kind: yesno, question: "Does leftover research money roll over?", answer: "yes", evidence: ["Anything unspent carries forward"]}
- {kind: yesno, question: "Can articles I've already published go into my thesis?", answer: "yes", evidence: ["Published papers may be included"]}
- {kind: yesno, question: "Could my boyfriend join us on the retreat?", answer: "yes", evidence: ["Partners are welcome to come"]}
- {kind: yesno, question: "will the department give me a computer", answer: "yes", evidence: ["Everybody gets a laptop"]}
- {kind: yesno, question: "Can I use my allowance to pay for my visa?", answer: "no", evidence: ["visa fees"]}
- {kind: yesno, question: "Will my supervisor sit in on the confirmation interview?", answer: "no", evidence: ["Supervisors are not allowed in the room"]}
- {kind: yesno, question: "Is the stipend paid monthly?", answer: "no", evidence: ["The money arrives quarterly in advance"]}
- {kind: yesno, question: "Do I have to teach?", answer: "no", evidence: ["undergraduate practicals is optional"]}
- {kind: silent, question: "Does Basalt have GPUs?", answer: ""}
- {kind: silent, question: "Can the viva be held by video call?", answer: ""}
- {kind: silent, question: "does the stipend go up with inflation", answer: ""}
- {kind: silent, question: "Are the Tuesday seminars recorded?", answer: ""}
- {kind: unanswerable, question: "How long do I get for major corrections?", answer: ""}
- {kind: unanswerable, question: "Who is the computing officer?", answer: ""}
- {kind: unanswerable, question: "What's the storage quota on scratch?", answer: ""}
- {kind: unanswerable, question: "How much does the annual retreat cost?", answer: ""}
