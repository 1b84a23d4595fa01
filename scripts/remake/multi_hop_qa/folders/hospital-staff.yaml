files:
  rosters.md: |
    # Rosters and working hours

    This policy applies to all ward-based staff of Harrowmere General Hospital. Doctors in training have separate arrangements, which are issued at induction.

    ## Publication

    Rosters are published eight weeks in advance on ShiftBoard. Each person may enter four requests per roster period, although a request is not a guarantee and December is invariably oversubscribed. The day shift runs from 07:15 to 19:45 and the night shift from 19:15 to 07:45. Nobody may be rostered for more than three consecutive nights.

    ## Swaps

    Swaps must be logged at least 72 hours before the earlier of the two shifts. You may only swap with a colleague on the same pay band, because the skill mix on each shift has been set against patient need. No reason has to be given. Disputed swaps are settled by the Deputy Chief Nurse, whose decision is final.

    ## Breaks

    A long shift includes two unpaid breaks of 30 minutes each. Breaks cannot be saved up in order to leave early. Night staff are welcome to sleep during a break, provided that they use the recliners in the Linden Room and not an empty patient bed.

    ## Enhancements

    | Period | Enhancement | Payroll code |
    |---|---|---|
    | Weekday nights | 28% | EN1 |
    | Saturdays | 33% | EN2 |
    | Sundays | 55% | EN4 |
    | Public holidays | 70% | EN7 |
  sickness.md: |
    # Sickness absence

    ## The first day

    Telephone the nurse in charge at least two hours before your shift begins. Text messages are not accepted, and neither is a word passed on by a friend. You may self-certify for the first seven calendar days, after which a fit note is required. If you have had diarrhoea or vomiting, stay away until 48 hours after the last symptom, however well you feel.

    ## Coming back

    Your manager will hold a return-to-work conversation within three shifts of your return. This is not a disciplinary meeting. A formal review is triggered by four episodes in a rolling twelve months, though absence related to pregnancy is never counted towards that figure.

    After a long absence a phased return may be agreed, lasting up to six weeks on full pay. Phased returns are planned by Occupational Health. Please bring the following to the first appointment:

    - your most recent fit note
    - a list of current medicines
    - a copy of your job description

    ## Sharps injuries

    Encourage the wound to bleed, wash it under running water and cover it with a waterproof dressing. Then ring the exposure line on extension 4410, at any hour. An incident form must follow before the end of the shift.
  uniform.md: |
    # Uniform and appearance

    ## Issue and laundering

    Full-time staff are issued with five tunics and three pairs of trousers. Part-time staff receive three tunics. Replacements are ordered through the Sewing Room and usually take about a fortnight to arrive. Wash your uniform at 60 degrees, separately from the household laundry. Theatre scrubs are laundered by the hospital and must never be taken home.

    ## Not to be worn in clinical areas

    - wristwatches and fitness trackers
    - false nails or gel polish
    - rings set with stones
    - open-toed shoes

    A plain wedding band is not affected by this rule. Head coverings worn for religious reasons are permitted and should be changed daily. Lanyards were withdrawn last spring because they trail across patients during personal care, so please use the clip provided.

    ## Identity badges

    Your badge must be visible above the waist whenever you are on duty. Report a lost badge to Security straight away so that its door access can be cancelled. The first replacement is free, and each later one costs £12, deducted from salary.
  training.md: |
    # Mandatory training

    Staff are responsible for keeping their own record up to date. A reminder is emailed 90 days before a certificate expires. If you complete a module at home, enter the hours on ShiftBoard and your manager will give them back as time off in lieu. Anyone who misses a booked classroom session twice is referred to the Education Lead.

    | Course | Renewal | Venue |
    |---|---|---|
    | Fire safety | every year | Lecture Theatre |
    | Moving and handling | every two years | Old Gymnasium |
    | Safeguarding adults | every three years | Seminar Room 5 |
    | Blood transfusion | every 18 months | Pathology classroom |

    ## Resuscitation

    Lifeline is a three-hour course for everyone who has contact with patients. Lifeline Advanced takes two full days and is intended for members of the cardiac arrest team. Both are taught in the simulation suite, where you will spend much of the time kneeling, so dress accordingly.

    ## Study leave

    Once probation is complete you may apply for up to six days of paid study leave a year. The hospital contributes a maximum of £850 towards external course fees. Those who resign within a year of finishing the course repay half of the contribution. Applications are considered in this order:

    1. courses required for registration
    2. courses agreed at appraisal
    3. conferences at which you are presenting
  site.md: |
    # Site services and contacts

    ## Parking

    Permit holders use the Quarry Lane multi-storey, since the spaces by the main entrance are reserved for patients. A permit costs £26 a month, or £14 for those on bands 2 and 3. There is no charge at night, with or without a permit. After dark a porter will walk you to your car if you ring extension 2280.

    ## Gifts

    Chocolates and similar tokens from grateful families may be kept and shared with the ward. Anything worth more than £40 has to be entered in the hospitality register. Cash must always be declined, whatever the amount, and the giver directed to the hospital charity.

    ## Who is who

    The Deputy Chief Nurse is Marguerite Osei, who holds an open hour on Thursdays. Tobias Wrenfield has been Education Lead since the two training teams merged. Concerns about patient safety can be raised anonymously with the Speak Up Guardian, Ilse Pardoe.

    Occupational Health occupies the ground floor of Cedar House, behind the boiler plant. The Sewing Room is in the basement of the east wing and closes at 14:00. Payroll has moved off site and takes calls on extension 3065. Salaries are paid on the 27th of each month, or on the preceding Friday when that falls at a weekend.

    ## Eating at work

    The staff restaurant on level 2 serves hot food until 19:00, after which there are vending machines beside the chapel. Showing your badge takes 20% off the till price. Ward fridges are cleared every Sunday evening, and anything without a name on it is thrown out. Food from the patients' trolley is not for staff, even when it would otherwise go to waste.
questions:
- {kind: direct, question: "How far in advance are rosters published?", answer: "eight weeks in advance", evidence: ["Rosters are published eight weeks"]}
- {kind: direct, question: "exposure line extension", answer: "extension 4410", evidence: ["ring the exposure line"]}
- {kind: direct, question: "How long can I self-certify for?", answer: "the first seven calendar days", evidence: ["You may self-certify for"]}
- {kind: direct, question: "How much does the hospital contribute towards external course fees?", answer: "a maximum of £850", evidence: ["contributes a maximum of £850"]}
- {kind: paraphrase, question: "I've had a stomach bug. When am I allowed back on the ward?", answer: "48 hours after the last symptom", evidence: ["stay away until 48 hours"]}
- {kind: paraphrase, question: "when is payday", answer: "the 27th of each month, or on the preceding Friday when that falls at a weekend", evidence: ["Salaries are paid on the 27th"]}
- {kind: paraphrase, question: "How hot should the machine be when I clean my work clothes?", answer: "60 degrees", evidence: ["Wash your uniform at 60 degrees"]}
- {kind: paraphrase, question: "Where can I take a nap at 3am?", answer: "the recliners in the Linden Room", evidence: ["use the recliners in the Linden Room"]}
- {kind: paraphrase, question: "How many times can I be off ill before it becomes an official matter?", answer: "four episodes in a rolling twelve months", evidence: ["A formal review is triggered"]}
- {kind: paraphrase, question: "who do whistleblowers go to", answer: "the Speak Up Guardian, Ilse Pardoe", evidence: ["can be raised anonymously"]}
- {kind: paraphrase, question: "At what value do I need to declare a present?", answer: "more than £40", evidence: ["Anything worth more than £40"]}
- {kind: paraphrase, question: "What's the deadline for recording that I've traded days with a coworker?", answer: "at least 72 hours before the earlier of the two shifts", evidence: ["Swaps must be logged"]}
- {kind: paraphrase, question: "I've mislaid my ID card for the second time. What will I be charged?", answer: "£12", evidence: ["each later one costs £12"]}
- {kind: chain, question: "What's the name of the person who settles arguments over shift swaps?", answer: "Marguerite Osei", evidence: ["Disputed swaps are settled by", "The Deputy Chief Nurse is Marguerite Osei"]}
- {kind: chain, question: "Where do I find the team that plans a phased return?", answer: "the ground floor of Cedar House", evidence: ["Phased returns are planned by", "occupies the ground floor of Cedar House"]}
- {kind: chain, question: "What time does the place that orders replacement tunics shut?", answer: "14:00", evidence: ["Replacements are ordered through", "east wing and closes at 14:00"]}
- {kind: table, question: "sunday enhancement rate", answer: "55%", evidence: ["55%"]}
- {kind: table, question: "Which course is held in the Old Gymnasium?", answer: "Moving and handling", evidence: ["Old Gymnasium"]}
- {kind: table, question: "How often do I have to redo blood transfusion training?", answer: "every 18 months", evidence: ["every 18 months"]}
- {kind: how, question: "Why can't I swap with someone on a different band?", answer: "because the skill mix on each shift has been set against patient need", evidence: ["the skill mix on each shift"]}
- {kind: how, question: "What should I do after a needlestick?", answer: ["Encourage the wound to bleed, wash it under running water and cover it with a waterproof dressing", "Then ring the exposure line on extension 4410, at any hour", "An incident form must follow before the end of the shift"], evidence: ["Encourage the wound to bleed", "ring the exposure line", "An incident form must follow"]}
- {kind: how, question: "why did we stop using lanyards", answer: "because they trail across patients during personal care", evidence: ["they trail across patients"]}
- {kind: how, question: "How do I call in sick?", answer: "Telephone the nurse in charge at least two hours before your shift begins", evidence: ["Telephone the nurse in charge"]}
- {kind: list, question: "What do I take to my first Occupational Health appointment?", answer: ["your most recent fit note", "a list of current medicines", "a copy of your job description"], evidence: ["your most recent fit note", "a list of current medicines", "a copy of your job description"]}
- {kind: list, question: "Which things am I banned from wearing in clinical areas?", answer: ["wristwatches and fitness trackers", "false nails or gel polish", "rings set with stones", "open-toed shoes"], evidence: ["wristwatches and fitness trackers", "false nails or gel polish", "rings set with stones", "open-toed shoes"]}
- {kind: list, question: "What is the priority order for study leave applications?", answer: ["courses required for registration", "courses agreed at appraisal", "conferences at which you are presenting"], evidence: ["courses required for registration", "courses agreed at appraisal", "conferences at which you are presenting"]}
- {kind: like, question: "How long is the Lifeline course?", answer: "three-hour", evidence: ["Lifeline is a three-hour course"]}
- {kind: like, question: "How long is Lifeline Advanced?", answer: "two full days", evidence: ["Lifeline Advanced takes two full days"]}
- {kind: yesno, question: "Can I keep my plain wedding ring on while on the ward?", answer: "yes", evidence: ["A plain wedding band is not affected"]}
- {kind: yesno, question: "Is parking free on night shifts?", answer: "yes", evidence: ["There is no charge at night"]}
- {kind: yesno, question: "Do I get the time back if I do e-learning from home?", answer: "yes", evidence: ["give them back as time off"]}
- {kind: yesno, question: "is a hijab allowed with the uniform", answer: "yes", evidence: ["Head coverings worn for religious reasons"]}
- {kind: yesno, question: "Is it OK to wear a fitness tracker while treating patients?", answer: "no", evidence: ["wristwatches and fitness trackers"]}
- {kind: yesno, question: "Can I skip my breaks and go home an hour sooner?", answer: "no", evidence: ["Breaks cannot be saved up"]}
- {kind: yesno, question: "A patient's son offered me a five pound note. May I take it?", answer: "no", evidence: ["Cash must always be declined"]}
- {kind: yesno, question: "Could I be put down for four nights in a row?", answer: "no", evidence: ["more than three consecutive nights"]}
- {kind: silent, question: "Do I have to cover my tattoos in clinical areas?", answer: ""}
- {kind: silent, question: "Does the staff multi-storey have electric car chargers?", answer: ""}
- {kind: silent, question: "can I get annual leave back if I fall sick on holiday", answer: ""}
- {kind: silent, question: "Is there a written exam on Lifeline Advanced?", answer: ""}
- {kind: unanswerable, question: "How long is the probation period?", answer: ""}
- {kind: unanswerable, question: "What extension is Security on?", answer: ""}
- {kind: unanswerable, question: "How many pairs of trousers do part-time staff get?", answer: ""}
- {kind: unanswerable, question: "What is the enhancement for being on call?", answer: ""}
