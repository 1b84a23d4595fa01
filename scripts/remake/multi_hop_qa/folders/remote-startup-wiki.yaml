files:
  pay.md: |
    # Getting paid at Fernloop

    ## Payday

    Salaries land on the 26th of each month, or on the Friday before if that falls on a weekend. December is the odd one out: we pay on the 18th, so January feels very long. Contractors invoice instead and are paid within 14 days. If a number looks wrong, write to [payroll@fernloop.example](mailto:payroll@fernloop.example) rather than posting a screenshot in chat (yes, this has happened).

    ## Bands

    We don't negotiate individual offers, because haggling rewards confidence rather than good work. Everyone at a level gets the same base wherever they live. Bands are revisited every April by the Compensation Circle, while promotions are decided in June and November.

    | Level | Base salary | Option grant |
    |---|---|---|
    | Associate | €54,000 | 1,200 options |
    | Core | €71,000 | 3,000 options |
    | Senior | €92,000 | 6,500 options |
    | Principal | €118,000 | 11,000 options |

    ## Equity

    Options vest over four years, with nothing released before your first anniversary. Leavers have seven years to exercise whatever has vested. We can't give personal tax advice, but the [equity explainer](https://wiki.fernloop.example/equity) walks through a few examples, and Odile Marchetti looks after the cap table if your grant letter has gone missing.

    ## On-call

    Carrying the pager earns €280 per week, whether or not it rings. A public holiday adds another €90. Nobody joins the rotation in their first three months.
  benefits.md: |
    # Benefits

    ## Health

    ### Juniper Care

    This is the default plan and costs you nothing. It has a yearly excess of €250 and includes six counselling appointments. Cover starts on your first day, with no waiting period, although the plastic card tends to turn up a few weeks later.

    ### Juniper Care Plus

    The upgrade costs €38 a month, taken from your salary. It has a yearly excess of €75 and adds dental and optical treatment. You can switch plans only in October, or within 30 days of a birth or marriage.

    ## Your workspace

    New joiners get €1,100 to kit out a home office, topped up by €300 every second year. If the kitchen table is getting to you, we refund coworking up to €220 a month. Broadband is a flat €40 on your payslip and needs no receipt. For everything else, photograph the receipt and upload it to [Tallybox](https://tallybox.fernloop.example) within 60 days. Furniture stays yours when you leave, since shipping a chair costs more than the chair.

    ### Things we won't reimburse

    - Gaming consoles
    - Electricity and heating bills
    - Airline lounge passes
    - Parking fines

    ## Learning

    There is €900 a year for books, courses and conferences. Whatever is left disappears on 31 December. Language lessons count even when they have nothing to do with your job. Any single purchase above €400 needs a thumbs-up from your team lead first; below that, just go ahead.
  onboarding.md: |
    # Your first weeks

    ## Before you start

    Welcome! People Ops will send a contract for signature, and then pester you gently for three things:

    1. a scan of your passport
    2. your bank details
    3. an emergency contact

    Your laptop ships ten days before your start date. Hardware is ordered by Tomasz Adeyemi, who will ask about keyboard layouts at surprising length. If customs holds the parcel, pay the duty yourself and claim it back as an ordinary expense. Personal computers must never be used to open customer data, not even while you are waiting.

    ## Week one

    Everybody starts on a Tuesday, so that their manager has Monday to clear the decks. You will get a buddy from a different team, who checks in daily for the first fortnight. By Friday we hope you will have done the following:

    - enrolled both security keys
    - posted an introduction in #hello-there
    - shadowed one support shift

    Locked out already? Ring the access line on the card in your laptop box and confirm who you are on video. For less dramatic trouble there is #it-questions, where someone usually replies within two hours.

    ## Probation

    Probation runs for four months, with a written check-in at week six. During that time either side can end the contract with two weeks' notice. After it, the notice period becomes two months. Nothing in the final conversation should come as a surprise, and if it does, that is your manager's failure rather than yours.
  how-we-work.md: |
    # How we work

    ## Hours and meetings

    We are spread over eleven countries, so most things happen in writing. The only fixed overlap is 13:00 to 16:00 UTC. Wednesdays are kept free of meetings. Cameras are optional, always. The all-hands is on the first Thursday of the month and is recorded for anyone who is asleep; put your questions in #ask-the-founders beforehand.

    ## Time off

    You have 29 days of paid leave on top of local public holidays. We dropped unlimited leave because people were taking less of it than before. Book anything longer than a week at least a month ahead in the [team calendar](https://wiki.fernloop.example/calendar). Sick days are not deducted from leave, and we only ask for a doctor's note after five consecutive working days. New parents get 20 weeks on full pay, however the child joined the family.

    ## Working from somewhere else

    You can work outside your home country for up to 45 days a year. Longer stays can create a tax liability for the company, so they go to Ines Valcourt for a decision. We do not sponsor visas.

    ## The retreat

    Once a year, in September, we all meet in person for five days. Travel and a single room are paid for. Partners are welcome for the closing weekend at their own cost. Last year's photos are still in #retreat-chat, including the canoe incident.
  people.md: |
    # Who to ask

    Most questions belong in #people-ops, where the answer helps the next person too. For anything private, go straight to one of the people below.

    Odile Marchetti is our finance lead and works from Turin. She holds open office hours on Mondays at 14:00 UTC, no booking needed.

    Tomasz Adeyemi runs IT from Gdansk. He prefers mail to direct messages, at [kit@fernloop.example](mailto:kit@fernloop.example), and is off on Fridays.

    Ines Valcourt is general counsel. Her queue is #legal-requests, and she aims to respond within four working days.

    The Compensation Circle is chaired by Bram Oyelaran and has three other members, who rotate yearly. Its notes are open to all staff.

    ## Raising a concern

    Bullying or harassment can be reported through the [speak-up form](https://speakup.fernloop.example), which does not record your name. Reports are read by an outside ombudsperson, not by the founders. You will get a case number so that you can follow up later.
questions:
- {kind: direct, question: "How long does probation run?", answer: "four months", evidence: ["Probation runs for four months"]}
- {kind: direct, question: "When does my laptop ship?", answer: "ten days before your start date", evidence: ["Your laptop ships ten days"]}
- {kind: direct, question: "paid leave days", answer: "29 days of paid leave on top of local public holidays", evidence: ["29 days of paid leave"]}
- {kind: direct, question: "When is the all-hands?", answer: "the first Thursday of the month", evidence: ["The all-hands is on the first Thursday"]}
- {kind: paraphrase, question: "My wages seem short this time. Who do I contact?", answer: "payroll@fernloop.example", evidence: ["If a number looks wrong"]}
- {kind: paraphrase, question: "what's the extra money for being on standby", answer: "€280 per week", evidence: ["Carrying the pager earns"]}
- {kind: paraphrase, question: "How much can I claim for renting a hot desk?", answer: "up to €220 a month", evidence: ["we refund coworking up to"]}
- {kind: paraphrase, question: "If I quit, what's my window for buying my shares?", answer: "seven years", evidence: ["Leavers have seven years to exercise"]}
- {kind: paraphrase, question: "We're adopting in the spring. How long can I be away?", answer: "20 weeks on full pay", evidence: ["New parents get 20 weeks"]}
- {kind: paraphrase, question: "What times am I expected to be online?", answer: "13:00 to 16:00 UTC", evidence: ["The only fixed overlap is"]}
- {kind: paraphrase, question: "internet allowance amount", answer: "a flat €40", evidence: ["Broadband is a flat"]}
- {kind: paraphrase, question: "What's the cap on doing my job from abroad?", answer: "up to 45 days a year", evidence: ["work outside your home country"]}
- {kind: paraphrase, question: "how big is the training budget", answer: "€900 a year", evidence: ["for books, courses and conferences"]}
- {kind: chain, question: "What's the e-mail address of the person who orders hardware?", answer: "kit@fernloop.example", evidence: ["Hardware is ordered by Tomasz Adeyemi", "He prefers mail to direct messages"]}
- {kind: chain, question: "When are the office hours of whoever looks after the cap table?", answer: "Mondays at 14:00 UTC", evidence: ["Odile Marchetti looks after the cap table", "She holds open office hours"]}
- {kind: chain, question: "Who heads the group that revisits salary bands?", answer: "Bram Oyelaran", evidence: ["Bands are revisited every April", "is chaired by Bram Oyelaran"]}
- {kind: table, question: "What's the base salary for a Senior?", answer: "€92,000", evidence: ["€92,000"]}
- {kind: table, question: "Which level comes with 3,000 options?", answer: "Core", evidence: ["3,000 options"]}
- {kind: table, question: "Principal option grant", answer: "11,000 options", evidence: ["11,000 options"]}
- {kind: how, question: "Why can't I negotiate my offer?", answer: "because haggling rewards confidence rather than good work", evidence: ["haggling rewards confidence rather than"]}
- {kind: how, question: "Why did the company get rid of unlimited vacation?", answer: "because people were taking less of it than before", evidence: ["We dropped unlimited leave because"]}
- {kind: how, question: "I'm locked out of my account. How do I get back in?", answer: "Ring the access line on the card in your laptop box and confirm who you are on video", evidence: ["Ring the access line on the card"]}
- {kind: how, question: "how do I claim a workspace expense", answer: "photograph the receipt and upload it to Tallybox within 60 days", evidence: ["photograph the receipt and upload it"]}
- {kind: list, question: "What does People Ops need from me before I start?", answer: ["a scan of your passport", "your bank details", "an emergency contact"], evidence: ["a scan of your passport", "your bank details", "an emergency contact"]}
- {kind: list, question: "What should I have finished by the end of my first week?", answer: ["enrolled both security keys", "posted an introduction in #hello-there", "shadowed one support shift"], evidence: ["enrolled both security keys", "posted an introduction in", "shadowed one support shift"]}
- {kind: list, question: "Which costs can't be expensed?", answer: ["Gaming consoles", "Electricity and heating bills", "Airline lounge passes", "Parking fines"], evidence: ["Gaming consoles", "Electricity and heating bills", "Airline lounge passes", "Parking fines"]}
- {kind: like, question: "What is the excess on Juniper Care?", answer: "€250", evidence: ["a yearly excess of €250"]}
- {kind: like, question: "What is the excess on Juniper Care Plus?", answer: "€75", evidence: ["a yearly excess of €75"]}
- {kind: yesno, question: "Am I insured for health as soon as I join?", answer: "yes", evidence: ["Cover starts on your first day"]}
- {kind: yesno, question: "Can I spend the learning budget on Portuguese classes just for fun?", answer: "yes", evidence: ["Language lessons count even when"]}
- {kind: yesno, question: "do I get to keep my desk if I resign", answer: "yes", evidence: ["Furniture stays yours when you leave"]}
- {kind: yesno, question: "Can I report harassment anonymously?", answer: "yes", evidence: ["which does not record your name"]}
- {kind: yesno, question: "Will Fernloop pay me back for my heating?", answer: "no", evidence: ["Electricity and heating bills"]}
- {kind: yesno, question: "My laptop is late. Can I look at client records on my own PC?", answer: "no", evidence: ["Personal computers must never be used"]}
- {kind: yesno, question: "Does being ill use up my holiday?", answer: "no", evidence: ["Sick days are not deducted"]}
- {kind: yesno, question: "Will my onboarding buddy be from my own team?", answer: "no", evidence: ["a buddy from a different team"]}
- {kind: silent, question: "Does Juniper Care include physiotherapy?", answer: ""}
- {kind: silent, question: "Can I bring my kids to the retreat?", answer: ""}
- {kind: silent, question: "can probation be extended", answer: ""}
- {kind: silent, question: "Do my options vest early if the company is bought?", answer: ""}
- {kind: unanswerable, question: "What is the strike price of the options?", answer: ""}
- {kind: unanswerable, question: "Where is the next retreat being held?", answer: ""}
- {kind: unanswerable, question: "How much does it cost to add my spouse to the health plan?", answer: ""}
- {kind: unanswerable, question: "how often are laptops replaced", answer: ""}
