files:
  2024-02-06-planning.md: |
    # Shiftling quarterly planning, 6 February

    Present: Anouk Ferrand (chair), Tobias Mbeki, Lena Quist, Ravi Dholakia, Marta Sol. Apologies from Owen Pryce, who was at a customer site. Lena took the notes.

    ## Shift swapping

    This is still the most requested thing by a distance, with 212 votes on the ideas board against 87 for payroll export. Tobias estimated seven weeks for two engineers, or five if we leave out swaps between branches. After some back and forth we went for the smaller version. The Heron squad will build it, starting as soon as the calendar rewrite is merged.

    Marta asked whether a manager has to sign off every swap. Agreed that approval is on by default, but an account owner may switch it off. Staff will not be able to offer a shift that starts in less than 12 hours.

    ## Not this quarter

    - Payroll export to accountants
    - Dark mode
    - A smartwatch app
    - Fingerprint clock-in

    Ravi wanted it minuted that he disagrees about the first of these. Two deals have stalled on it, the larger being Copperpot Bakeries at 900 seats.

    ## Actions

    | Action | Owner | Due |
    |---|---|---|
    | Clickable swap prototype | Marta | 16 February |
    | Interview six branch managers | Lena | 23 February |
    | Load test of the calendar | Tobias | 1 March |
    | Draft new price page | Ravi | 8 March |
  2024-03-12-pricing.md: |
    # Pricing review, 12 March

    Finance joined for the first half hour. The meeting overran, so the item on reseller margins was not reached.

    ## Plans

    Crew goes to 4 euros per seat per month and keeps 90 days of history. Crew Plus goes to 7 euros per seat per month, with three years of history and single sign-on. The new prices apply to fresh sign-ups from 1 May. Anyone already paying keeps their present rate until the end of January, and will get a letter at least 60 days before it moves.

    Registered charities continue to get 30% off. Ravi floated the same for schools, and was asked to come back with numbers. Paying yearly earns two months free, as now.

    ## Trial

    We are cutting the trial from 30 days to 14, because nearly everyone who buys has made up their mind in the first ten days. No card will be asked for at sign-up. Sales may extend a trial once, by a week, without asking anybody. Anything longer, and any discount over 15%, goes to the head of revenue.

    ## What the managers told Lena

    She reported on the interviews, five in the end since one cancelled. Nobody mentioned price unprompted. The same complaints came up each time:

    1. Printed rotas cut off Sunday
    2. Reminders arrive in the middle of the night
    3. Copying last week takes too many taps
  2024-04-09-release.md: |
    # Release meeting, 9 April

    ## Looking back at the outage

    On 2 April nobody could log in for 47 minutes, beginning at ten past six in the morning, which is about the worst time for bakeries. A certificate had expired because the renewal warnings were going to the mailbox of someone who had left. We heard about it from a customer and not from our own monitoring. No data was lost. Affected accounts will be credited one day's fees, and they need not apply for it.

    To stop it happening again, Owen will move every certificate to automatic renewal and send the alerts to the on-call pager. He expects to be done by the end of the month.

    ## Swap beta

    Eighteen accounts have had the feature for three weeks. So far 64% of offered shifts found a taker, typically within 40 minutes. One nasty bug remains: overnight shifts are counted twice when they cross midnight on a Sunday. Tobias thinks it is a two-day fix.

    General release was pencilled in for 23 April and has now moved to 7 May. It will be included in both plans at no extra charge. We will open it to a tenth of accounts first, then double the share each day unless the error rate passes 1%. Before that can start we need:

    - the overnight bug closed
    - help articles in Dutch and French
    - a rollback rehearsed on staging

    ## Any other business

    The summer get-together is at the boathouse on 21 June. Partners are welcome, though there is no budget for hotels.
  decisions.md: |
    # Decision log

    Only things we expect to be asked about again go here. To reopen one, write a one-page note saying what has changed and send it to the chair two days before the meeting.

    ## D-31: Text messages

    Reminders by SMS end on 30 September and push notifications take over. Texts were costing us 5,200 euros a month, more than the whole database bill. Password resets are not affected and will still go out by text. Questions from unhappy customers should be passed to the support lead.

    ## D-32: Hosting

    We stay in Frankfurt, with backups in Dublin. A Canadian region was looked at and turned down, as only four prospects have ever asked for it. We will look again if that reaches twenty.

    ## D-33: Location tracking

    The app reads a worker's position at the moment of clocking in and at no other time. Continuous tracking was rejected outright, whatever the size of the deal. Coordinates are wiped after 35 days, while the clock-in time itself stays with the rest of the history.

    ## D-34: Release days

    We ship on Tuesdays and Thursdays. Nothing goes out between 15 December and 3 January, when our retail customers are at their busiest, apart from security fixes.
  team.md: |
    # Who does what

    Anouk Ferrand is the product manager and has the last word on the roadmap. Marta Sol is our only designer and does not work Fridays. Lena Quist runs research. Owen Pryce looks after infrastructure.

    The head of revenue is Ingrid Halloran, who sits in the Ghent office and prefers a call to a long message. Our support lead, Yusuf Demir, joined in January from the onboarding side.

    ## Squads

    | Squad | Lead | Channel | Stand-up |
    |---|---|---|---|
    | Heron | Tobias Mbeki | #rota-core | 09:15 |
    | Otter | Priya Nandan | #mobile-dev | 09:45 |
    | Badger | Callum Reese | #billing-eng | 10:30 |

    Demos are every second Wednesday and are recorded for those who cannot come. Minutes should be posted by noon the next day.

    ## Meeting rooms

    Planning is held in the Loft, which seats twelve and has the only screen that works reliably. Smaller reviews use the Pantry. If more than two people are dialling in, everybody joins from their own desk instead.
questions:
- {kind: direct, question: "How many votes did shift swapping get on the ideas board?", answer: "212", evidence: ["212 votes on the ideas board"]}
- {kind: direct, question: "When do SMS reminders end?", answer: "30 September", evidence: ["Reminders by SMS end on"]}
- {kind: direct, question: "swap general release date", answer: "7 May", evidence: ["has now moved to 7 May"]}
- {kind: direct, question: "Where is the summer get-together?", answer: "at the boathouse", evidence: ["get-together is at the boathouse"]}
- {kind: paraphrase, question: "How long were we down in April?", answer: "47 minutes", evidence: ["nobody could log in for 47 minutes"]}
- {kind: paraphrase, question: "what discount do non-profits have", answer: "30% off", evidence: ["Registered charities continue to get"]}
- {kind: paraphrase, question: "A client is asking about privacy. How long do we hold GPS data?", answer: "35 days", evidence: ["Coordinates are wiped after 35 days"]}
- {kind: paraphrase, question: "When is the Christmas deploy freeze?", answer: "between 15 December and 3 January", evidence: ["Nothing goes out between 15 December"]}
- {kind: paraphrase, question: "What compensation do customers get for the downtime?", answer: "one day's fees", evidence: ["Affected accounts will be credited"]}
- {kind: paraphrase, question: "Who missed the February planning meeting?", answer: "Owen Pryce", evidence: ["Apologies from Owen Pryce"]}
- {kind: paraphrase, question: "How long are existing subscribers grandfathered?", answer: "until the end of January", evidence: ["keeps their present rate until"]}
- {kind: paraphrase, question: "who makes the final call on what we build", answer: "Anouk Ferrand", evidence: ["has the last word on the roadmap"]}
- {kind: paraphrase, question: "Which is the biggest prospect blocked by the lack of payroll export?", answer: "Copperpot Bakeries", evidence: ["the larger being Copperpot Bakeries"]}
- {kind: chain, question: "I want to offer a 20% discount. What's the name of the person who has to approve it?", answer: "Ingrid Halloran", evidence: ["any discount over 15%", "head of revenue is Ingrid Halloran"]}
- {kind: chain, question: "Who leads the squad building shift swapping?", answer: "Tobias Mbeki", evidence: ["The Heron squad will build it", "#rota-core"]}
- {kind: chain, question: "Who, by name, takes complaints about the end of text reminders?", answer: "Yusuf Demir", evidence: ["passed to the support lead", "Our support lead, Yusuf Demir"]}
- {kind: table, question: "When is the calendar load test due?", answer: "1 March", evidence: ["Load test of the calendar"]}
- {kind: table, question: "Which squad has its stand-up at 10:30?", answer: "Badger", evidence: ["Callum Reese"]}
- {kind: table, question: "otter squad channel", answer: "#mobile-dev", evidence: ["#mobile-dev"]}
- {kind: how, question: "Why did we shorten the trial?", answer: "because nearly everyone who buys has made up their mind in the first ten days", evidence: ["nearly everyone who buys"]}
- {kind: how, question: "What caused the login outage?", answer: "A certificate had expired because the renewal warnings were going to the mailbox of someone who had left", evidence: ["A certificate had expired because"]}
- {kind: how, question: "How can I get an old decision reconsidered?", answer: "write a one-page note saying what has changed and send it to the chair two days before the meeting", evidence: ["write a one-page note"]}
- {kind: how, question: "How will swapping be rolled out?", answer: "We will open it to a tenth of accounts first, then double the share each day unless the error rate passes 1%", evidence: ["a tenth of accounts first"]}
- {kind: list, question: "What did the branch managers complain about in the interviews?", answer: ["Printed rotas cut off Sunday", "Reminders arrive in the middle of the night", "Copying last week takes too many taps"], evidence: ["Printed rotas cut off Sunday", "Reminders arrive in the middle", "Copying last week takes"]}
- {kind: list, question: "What has to be done before swaps launch?", answer: ["the overnight bug closed", "help articles in Dutch and French", "a rollback rehearsed on staging"], evidence: ["the overnight bug closed", "help articles in Dutch", "a rollback rehearsed on staging"]}
- {kind: list, question: "which features did we put off at quarterly planning", answer: ["Payroll export to accountants", "Dark mode", "A smartwatch app", "Fingerprint clock-in"], evidence: ["Dark mode", "A smartwatch app", "Fingerprint clock-in", "Payroll export to accountants"]}
- {kind: like, question: "What will the Crew plan cost?", answer: "4 euros per seat per month", evidence: ["Crew goes to 4 euros"]}
- {kind: like, question: "How much history does Crew Plus keep?", answer: "three years", evidence: ["with three years of history"]}
- {kind: yesno, question: "Can an account owner disable manager sign-off for swaps?", answer: "yes", evidence: ["an account owner may switch it off"]}
- {kind: yesno, question: "Will we keep texting people who forget their password?", answer: "yes", evidence: ["will still go out by text"]}
- {kind: yesno, question: "Can I bring my husband to the summer party?", answer: "yes", evidence: ["Partners are welcome"]}
- {kind: yesno, question: "is the outage credit automatic", answer: "yes", evidence: ["they need not apply for it"]}
- {kind: yesno, question: "Are we building dark mode this quarter?", answer: "no", evidence: ["Dark mode"]}
- {kind: yesno, question: "Does the app follow where workers are throughout their shift?", answer: "no", evidence: ["Continuous tracking was rejected outright"]}
- {kind: yesno, question: "Do people need a credit card to start a trial?", answer: "no", evidence: ["No card will be asked for"]}
- {kind: yesno, question: "Did our own alerts catch the April outage?", answer: "no", evidence: ["not from our own monitoring"]}
- {kind: silent, question: "Can a worker cancel a swap after it has been accepted?", answer: ""}
- {kind: silent, question: "Are the Dublin backups encrypted?", answer: ""}
- {kind: silent, question: "does crew plus come with phone support", answer: ""}
- {kind: silent, question: "Was Copperpot Bakeries in the swap beta?", answer: ""}
- {kind: unanswerable, question: "What margin do resellers get?", answer: ""}
- {kind: unanswerable, question: "How much will push notifications cost us a month?", answer: ""}
- {kind: unanswerable, question: "Who is translating the help articles into Dutch?", answer: ""}
- {kind: unanswerable, question: "When did Ingrid Halloran join the company?", answer: ""}
