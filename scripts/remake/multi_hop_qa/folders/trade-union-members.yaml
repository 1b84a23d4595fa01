files:
  membership.md: |
    # Your membership of the Allied Depot Workers' Union

    ## Who we are

    We organise in warehouses, cold stores and parcel hubs, and we have done since 1921. Agency staff can join on the same terms as permanent employees. Your employer will not hear from us that you are a member unless you choose to pay through your wages.

    ## Subscriptions

    Direct debits are collected on the 4th of the month. Your rate depends on your contracted hours, so tell us when they change by writing to [subs@adwu.example](mailto:subs@adwu.example).

    | Grade | Who it is for | Monthly rate |
    |---|---|---|
    | Standard | Over 25 hours weekly | £15.80 |
    | Reduced | Up to 25 hours weekly | £8.40 |
    | Starter | Apprentices and trainees | £2.10 |
    | Veteran | Retired from the trade | £1.30 |

    You pay nothing while on maternity or adoption leave, and you keep all your rights. Members who are made redundant can stay on free for up to a year. If you fall thirteen weeks into arrears, your membership lapses.

    ## The political fund

    An extra 45p a month supports our campaigning, but only if you opt in. None of it goes to any political party. Saying no makes no difference to the help you get.

    ## Leaving

    We'd be sorry to lose you. To resign, give one month's notice through [My Union](https://my.adwu.example) and then cancel the instruction with your bank. Past subscriptions are not refunded.
  trouble-at-work.md: |
    # Trouble at work

    ## First steps

    Talk to your shop steward, whose name should be on the canteen noticeboard. Where there isn't one, ring the advice line on 0808 157 0342, open from 7 am to 9 pm on weekdays. Don't resign in the heat of the moment, because walking out makes a claim much harder to win. And sign nothing until one of us has read it. Most problems are settled with a quiet word long before they reach a formal meeting, especially when we hear about them early.

    ## Hearings

    You have the right to be accompanied at a disciplinary or grievance hearing, even where the firm does not recognise the union. Give us at least three working days' warning. If your rep cannot make the date, ask the manager in writing for a postponement and propose another time. Bring along:

    - the letter calling you in
    - your contract of employment
    - a diary of what happened

    Dismissal cases are taken over by Rhoda Kilbride. Deadlines for appeals are short, often only a week, so don't sit on it.

    ## Legal help

    Representation at a tribunal is available after six months of membership, provided our lawyers rate your chances at better than even. Injury claims are different: you are covered from day one, and you keep every penny of the compensation. These are handled by Thackray Moss Solicitors. They will also draw up a simple will for nothing.

    ### Outside the scheme

    - Disputes that began before you joined
    - Divorce and custody
    - Buying or selling a house
    - Speeding tickets
  benefits.md: |
    # What else you get

    ## When times are hard

    The Benevolent Fund makes grants of up to £650 to members facing eviction, disconnection or a similar crisis. These are gifts and never have to be repaid. You can apply once in any two years, using the [confidential form](https://my.adwu.example/hardship). When a member dies, we pay £1,400 to the next of kin, who should claim within twelve months.

    ## Accident cover

    ### Shield

    Everyone has this automatically. It pays £25 for each night in hospital, for at most twenty nights. It applies only to accidents at work or on the way there.

    ### Shield Extra

    This is optional and adds £3.60 to your monthly subscription. It pays £70 for each night in hospital, for at most forty nights. It applies around the clock, including on the football pitch.

    ## Rest and learning

    Members recovering from an operation can spend a fortnight at Seaholme House, our home on the coast. We pay the train fare too. Evening classes in English and maths are free, and there is a bursary of £375 a year for anyone taking a part-time degree. Ask in #learning on the members' chat, where somebody has usually done the course already.
  strikes.md: |
    # Industrial action

    ## Ballots

    Nobody is called out without a vote. Papers go to your home by post and are counted by an independent scrutineer. Keep your address up to date, since an employer can use faulty records to have a ballot overturned in court. If nothing has arrived after five days, write to [ballots@adwu.example](mailto:ballots@adwu.example). Even after a yes vote, action must be authorised by the Disputes Committee.

    ## Money during a stoppage

    Your employer will dock your wages. We pay £55 a day, starting from the second day of action, and it normally reaches your account within a week. To claim, sign the picket register each morning and upload the payslip showing the deduction. There is no payment for an overtime ban.

    ## On the picket line

    We keep to six pickets at each gate, with a supervisor in an orange armband. Supporters are welcome but should stand across the road. The rules are simple:

    1. Stay off company property
    2. Leave the roadway clear
    3. Speak courteously to drivers

    Alcohol is banned, without exception. If the police have questions, fetch the supervisor rather than arguing.
  democracy.md: |
    # Running the union

    ## Your branch

    Branches meet every second month, and need fifteen members present to take decisions. Joining by video counts as attending. Motions must reach the secretary ten days beforehand. National conference is held in June, with one delegate for every 300 members.

    ## Standing for office

    To become a steward, get two workmates to nominate you and hand the form to your branch secretary. No experience is needed, as we provide a five-day course.

    | Office | Term | Chosen by |
    |---|---|---|
    | Steward | 2 years | Show of hands |
    | Branch treasurer | 3 years | Annual branch meeting |
    | General Secretary | 5 years | National postal vote |

    ## Names to know

    Rhoda Kilbride is the regional organiser, and her direct address is [rhoda@adwu.example](mailto:rhoda@adwu.example). She spent eleven years on a forklift, so little surprises her.

    The Disputes Committee is chaired by Emeka Sandoval. It sits every Monday, and at short notice when talks break down.

    Thackray Moss Solicitors have their office at 18 Fuller's Row, Denholt. Have your membership number ready when you call.

    If we have let you down, tell the Assistant General Secretary, who will reply within 21 days.
questions:
- {kind: direct, question: "When are direct debits collected?", answer: "on the 4th of the month", evidence: ["Direct debits are collected on"]}
- {kind: direct, question: "advice line number", answer: "0808 157 0342", evidence: ["ring the advice line on"]}
- {kind: direct, question: "How big are Benevolent Fund grants?", answer: "up to £650", evidence: ["The Benevolent Fund makes grants"]}
- {kind: direct, question: "When is national conference held?", answer: "in June", evidence: ["National conference is held in June"]}
- {kind: paraphrase, question: "how much is strike pay", answer: "£55 a day, starting from the second day of action", evidence: ["We pay £55 a day"]}
- {kind: paraphrase, question: "How far behind on dues can I get before I'm kicked out?", answer: "thirteen weeks", evidence: ["fall thirteen weeks into arrears"]}
- {kind: paraphrase, question: "My husband was in the union and has passed away. What is the family entitled to?", answer: "£1,400", evidence: ["When a member dies, we pay"]}
- {kind: paraphrase, question: "branch quorum", answer: "fifteen members", evidence: ["need fifteen members present"]}
- {kind: paraphrase, question: "Where can I convalesce after surgery?", answer: "Seaholme House", evidence: ["Members recovering from an operation"]}
- {kind: paraphrase, question: "I've been laid off. How long can I remain in the union without paying?", answer: "up to a year", evidence: ["Members who are made redundant"]}
- {kind: paraphrase, question: "Who do I complain to about poor service from the union?", answer: "the Assistant General Secretary", evidence: ["If we have let you down"]}
- {kind: paraphrase, question: "What funding is there for university study?", answer: "a bursary of £375 a year", evidence: ["anyone taking a part-time degree"]}
- {kind: paraphrase, question: "Who tallies the strike votes?", answer: "an independent scrutineer", evidence: ["counted by an independent scrutineer"]}
- {kind: chain, question: "I've been sacked. What's the e-mail of the person who takes those cases?", answer: "rhoda@adwu.example", evidence: ["Dismissal cases are taken over by", "Rhoda Kilbride is the regional organiser"]}
- {kind: chain, question: "Where is the firm that handles injury claims?", answer: "18 Fuller's Row, Denholt", evidence: ["These are handled by Thackray Moss", "have their office at 18"]}
- {kind: chain, question: "Who chairs the body that authorises strikes?", answer: "Emeka Sandoval", evidence: ["action must be authorised by", "is chaired by Emeka Sandoval"]}
- {kind: table, question: "What's the monthly rate for an apprentice?", answer: "£2.10", evidence: ["Apprentices and trainees"]}
- {kind: table, question: "which membership grade costs £8.40", answer: "Reduced", evidence: ["Up to 25 hours weekly"]}
- {kind: table, question: "How long is a branch treasurer's term?", answer: "3 years", evidence: ["Annual branch meeting"]}
- {kind: how, question: "How do I quit the union?", answer: "give one month's notice through My Union and then cancel the instruction with your bank", evidence: ["give one month's notice through"]}
- {kind: how, question: "Why does it matter that the union has my current address?", answer: "an employer can use faulty records to have a ballot overturned in court", evidence: ["an employer can use faulty records"]}
- {kind: how, question: "How do I become a steward?", answer: "get two workmates to nominate you and hand the form to your branch secretary", evidence: ["get two workmates to nominate you"]}
- {kind: how, question: "why shouldn't I just quit my job over a row", answer: "because walking out makes a claim much harder to win", evidence: ["walking out makes a claim much harder"]}
- {kind: list, question: "What should I take to my disciplinary?", answer: ["the letter calling you in", "your contract of employment", "a diary of what happened"], evidence: ["the letter calling you in", "your contract of employment", "a diary of what happened"]}
- {kind: list, question: "What doesn't the legal help cover?", answer: ["Disputes that began before you joined", "Divorce and custody", "Buying or selling a house", "Speeding tickets"], evidence: ["Disputes that began before you joined", "Divorce and custody", "Buying or selling a house", "Speeding tickets"]}
- {kind: list, question: "What are the rules for picketing?", answer: ["Stay off company property", "Leave the roadway clear", "Speak courteously to drivers"], evidence: ["Stay off company property", "Leave the roadway clear", "Speak courteously to drivers"]}
- {kind: like, question: "What does Shield pay per night in hospital?", answer: "£25", evidence: ["It pays £25 for each night"]}
- {kind: like, question: "What does Shield Extra pay per night in hospital?", answer: "£70", evidence: ["It pays £70 for each night"]}
- {kind: yesno, question: "I'm a temp through an agency. Am I eligible to sign up?", answer: "yes", evidence: ["Agency staff can join on the same terms"]}
- {kind: yesno, question: "Can a rep come to my hearing if my company has no deal with the union?", answer: "yes", evidence: ["the right to be accompanied"]}
- {kind: yesno, question: "can I take part in branch meetings online", answer: "yes", evidence: ["Joining by video counts as attending"]}
- {kind: yesno, question: "Could a complete beginner be a steward?", answer: "yes", evidence: ["No experience is needed"]}
- {kind: yesno, question: "Will the union's lawyers help with my divorce?", answer: "no", evidence: ["Divorce and custody"]}
- {kind: yesno, question: "Is a hardship grant a loan?", answer: "no", evidence: ["never have to be repaid"]}
- {kind: yesno, question: "Does the union take a cut of my injury payout?", answer: "no", evidence: ["you keep every penny of the compensation"]}
- {kind: yesno, question: "Am I put into the political fund automatically?", answer: "no", evidence: ["but only if you opt in"]}
- {kind: silent, question: "Can my partner stay with me at Seaholme House?", answer: ""}
- {kind: silent, question: "is strike pay taxed", answer: ""}
- {kind: silent, question: "Does the advice line have interpreters?", answer: ""}
- {kind: silent, question: "Are conference delegates' hotel bills paid?", answer: ""}
- {kind: unanswerable, question: "Who is the current General Secretary?", answer: ""}
- {kind: unanswerable, question: "How many members does the union have?", answer: ""}
- {kind: unanswerable, question: "What turnout does a strike ballot need?", answer: ""}
- {kind: unanswerable, question: "How long does the Benevolent Fund take to decide on an application?", answer: ""}
