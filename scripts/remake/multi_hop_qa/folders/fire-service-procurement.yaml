files:
  purchasing.md: |
    # Standing Order 14: Purchasing

    ## Application

    This Order binds all personnel of the Wexmoor Fire and Rescue Service, uniformed or otherwise. Values are calculated over the whole life of a contract, excluding VAT. A requirement shall not be divided into smaller orders in order to stay beneath a threshold. Questions of interpretation should be addressed to [commercial@wexmoorfire.example](mailto:commercial@wexmoorfire.example).

    ## Thresholds

    | Value | Procedure | Approver |
    |---|---|---|
    | Below £3,000 | One written price | Station Manager |
    | £3,000 to £24,999 | Three sealed quotations | Group Manager |
    | £25,000 to £149,999 | Advertised tender | Director of Resources |
    | £150,000 and above | Two-stage competition | Full Fire Authority |

    ## Tenders

    Opportunities remain on the [supplier portal](https://tenders.wexmoorfire.example) for not less than 28 days. Late bids are rejected unopened, whatever the excuse. Submissions are scored 60 per cent on quality and 40 per cent on price, by a panel of at least three officers. Unsuccessful firms may request a debrief within 15 days of the decision.

    Before an award is made, the preferred bidder shall produce:

    - two years of audited accounts
    - a public liability certificate
    - a signed declaration of non-collusion

    ## Urgent need

    During a live incident the Incident Commander may commit up to £12,000 without competition, for instance to hire an excavator. No prior approval is needed. The expenditure is regularised afterwards by sending form P9 to the Commercial Unit within three working days. Poor planning does not constitute an emergency.
  cards-and-conduct.md: |
    # Cards, invoices and conduct

    ## Purchasing cards

    Each station holds one card, limited to £450 per transaction and £2,500 per month. Statements are reconciled by the seventh of the following month. Refreshments for crews may be bought once an incident has lasted four hours. A card that has been mislaid must be reported at once to Alison Tregear, who will have it stopped.

    ### Prohibited uses

    - Cash withdrawals
    - Fuel for private vehicles
    - Alcoholic drinks
    - Retirement presents

    ## Invoices

    Undisputed invoices are settled within 30 days, or within 10 days in the case of small local businesses. An invoice bearing no order number is returned unpaid. Where a supplier announces new bank details, verify the change by telephoning the number already held on file. The officer who raised an order may not also approve its payment.

    ## Gifts and interests

    Tokens worth less than £20, such as a diary or biscuits from a grateful householder, may be kept and need not be declared. Anything more is entered in the [hospitality register](https://intranet.wexmoorfire.example/register) within five days, whether accepted or refused. An officer related to a bidder must withdraw from the evaluation and inform the Monitoring Officer in writing. Suspected fraud may be reported in confidence to [audit@wexmoorfire.example](mailto:audit@wexmoorfire.example).
  equipment.md: |
    # Operational equipment

    ## Protective clothing

    Tunics, helmets and boots are obtained solely through the regional framework, so that neighbouring brigades can exchange kit at large incidents. Stations are not permitted to buy their own, even at a lower price. New patterns undergo a wearer trial of twelve weeks, arranged by the Technical Services Team. Crews may post comments on trial items in #kit-feedback.

    ## Breathing apparatus

    ### Corvane 300

    This set remains on the run at on-call stations. It is overhauled by the manufacturer every 18 months. The maintenance contract expires in March 2028 and will not be renewed.

    ### Corvane 300 S

    The telemetry version is issued to wholetime stations. It is overhauled by the manufacturer every 24 months. Its batteries are a stores item and should be requisitioned in the ordinary way.

    ## Disposal

    Appliances are retired after fifteen years, and vans after eight. Surplus vehicles are sold at public auction or donated to an approved overseas charity. Employees may bid at such auctions on the same footing as anyone else. Expired helmets are crushed rather than sold, because hidden damage to the shell could endanger a later wearer. The following shall be removed before any vehicle leaves the Service:

    1. blue lights and sirens
    2. crests and lettering
    3. the mobile data terminal
  records.md: |
    # Standing Order 22: Records

    ## Retention

    Periods run from the end of the financial year in which the file was closed. A scanned copy is acceptable in place of the paper original, except for deeds executed under seal. Mail left in an inbox is erased automatically after two years, so anything of lasting value should be filed.

    | Record | Kept for | Custodian |
    |---|---|---|
    | Incident reports | 12 years | Control Room Manager |
    | Asbestos exposure logs | 50 years | Occupational Health |
    | Losing tenders | 3 years | Contracts Clerk |
    | Hydrant inspections | 9 years | Water Officer |

    ## Storage

    Closed files are sent to the repository at Saltby Road, in numbered boxes weighing no more than 12 kilograms. To recall one, quote the box number on the [retrieval form](https://intranet.wexmoorfire.example/recall) and have it countersigned by your supervisor. Deliveries are made on Wednesdays. Footage from appliance cameras is overwritten after 31 days unless it has been marked as evidence.

    ## Destruction

    Nothing shall be destroyed without a certificate signed by Gareth Tregear. Paper is shredded on site by a contractor, in the presence of a member of staff. All destruction is suspended where an inquest or claim is in prospect, regardless of the table above. Station log books from before 1974 are offered to the county archive.

    ## Disclosure

    Requests under freedom of information law are answered within 20 working days. Insurers are charged £86 for a copy of a fire report, while the occupier of the premises receives it free. The loss of personal data must be notified to [privacy@wexmoorfire.example](mailto:privacy@wexmoorfire.example) within four hours of discovery.
  responsibilities.md: |
    # Responsible officers

    The Commercial Unit occupies the second floor of Ladder House and is headed by Farida Okonjo. It maintains the list of current contracts, which is published quarterly. Routine queries may be raised in #buying-help, but prices submitted by bidders are never to be posted there.

    Alison Tregear, Exchequer Supervisor, is reached on 01632 960418. Her section also deals with mileage and petty cash.

    Gareth Tregear, Information Manager, is reached on 01632 960772. The two are frequently sent each other's post, and staff are asked to write the first name in full.

    The Technical Services Team is based at the Dunmere workshops. Visitors should report to the gatehouse on arrival.

    ## Training and review

    Budget holders complete a half-day course before their first order and a refresher every three years. Both Orders are reviewed each autumn by the Audit Committee. A deliberate breach is treated as a disciplinary matter.
questions:
- {kind: direct, question: "What is the purchasing card limit per transaction?", answer: "£450", evidence: ["limited to £450 per transaction"]}
- {kind: direct, question: "How long is the wearer trial for new patterns of clothing?", answer: "twelve weeks", evidence: ["a wearer trial of twelve weeks"]}
- {kind: direct, question: "freedom of information request deadline", answer: "within 20 working days", evidence: ["Requests under freedom of information law"]}
- {kind: direct, question: "How much are insurers charged for a fire report?", answer: "£86", evidence: ["Insurers are charged £86"]}
- {kind: paraphrase, question: "I'm in charge at a big blaze and need a digger now. What can I spend?", answer: "up to £12,000", evidence: ["the Incident Commander may commit"]}
- {kind: paraphrase, question: "At what age do fire engines get taken off the road?", answer: "after fifteen years", evidence: ["Appliances are retired after fifteen years"]}
- {kind: paraphrase, question: "how long before dashcam video gets wiped", answer: "after 31 days unless it has been marked as evidence", evidence: ["Footage from appliance cameras is overwritten"]}
- {kind: paraphrase, question: "Who do I tell if I think a colleague is taking kickbacks?", answer: "audit@wexmoorfire.example", evidence: ["Suspected fraud may be reported"]}
- {kind: paraphrase, question: "When am I allowed to get food and drink for the firefighters on a job?", answer: "once an incident has lasted four hours", evidence: ["Refreshments for crews may be bought"]}
- {kind: paraphrase, question: "Our company didn't win. How long have we got to ask for feedback?", answer: "within 15 days of the decision", evidence: ["Unsuccessful firms may request a debrief"]}
- {kind: paraphrase, question: "Where does old paperwork go for safekeeping?", answer: "the repository at Saltby Road", evidence: ["Closed files are sent to"]}
- {kind: paraphrase, question: "minimum advertising period for a tender", answer: "not less than 28 days", evidence: ["Opportunities remain on the"]}
- {kind: paraphrase, question: "What happens to a bill that has no PO reference?", answer: "returned unpaid", evidence: ["An invoice bearing no order number"]}
- {kind: chain, question: "What number do I phone about a lost station card?", answer: "01632 960418", evidence: ["A card that has been mislaid", "Alison Tregear, Exchequer Supervisor"]}
- {kind: chain, question: "Where is the team that arranges wearer trials based?", answer: "at the Dunmere workshops", evidence: ["arranged by the Technical Services Team", "is based at the Dunmere workshops"]}
- {kind: chain, question: "Who heads the unit that receives form P9?", answer: "Farida Okonjo", evidence: ["sending form P9 to the Commercial Unit", "is headed by Farida Okonjo"]}
- {kind: table, question: "How long do we keep asbestos exposure logs?", answer: "50 years", evidence: ["Asbestos exposure logs"]}
- {kind: table, question: "Who approves a purchase that needs three sealed quotations?", answer: "Group Manager", evidence: ["Three sealed quotations"]}
- {kind: table, question: "which records is the Water Officer custodian of", answer: "Hydrant inspections", evidence: ["Hydrant inspections"]}
- {kind: how, question: "Why don't we sell old helmets?", answer: "because hidden damage to the shell could endanger a later wearer", evidence: ["Expired helmets are crushed rather than sold"]}
- {kind: how, question: "How do I get a box back from storage?", answer: "quote the box number on the retrieval form and have it countersigned by your supervisor", evidence: ["quote the box number on the"]}
- {kind: how, question: "A vendor says their account has changed. How do I check it's real?", answer: "verify the change by telephoning the number already held on file", evidence: ["verify the change by telephoning"]}
- {kind: how, question: "Why must protective clothing come from the regional framework?", answer: "so that neighbouring brigades can exchange kit at large incidents", evidence: ["neighbouring brigades can exchange kit"]}
- {kind: list, question: "What documents does the winning bidder have to supply?", answer: ["two years of audited accounts", "a public liability certificate", "a signed declaration of non-collusion"], evidence: ["two years of audited accounts", "a public liability certificate", "a signed declaration of non-collusion"]}
- {kind: list, question: "What can't I put on the purchasing card?", answer: ["Cash withdrawals", "Fuel for private vehicles", "Alcoholic drinks", "Retirement presents"], evidence: ["Cash withdrawals", "Fuel for private vehicles", "Alcoholic drinks", "Retirement presents"]}
- {kind: list, question: "what has to be stripped off a vehicle before disposal", answer: ["blue lights and sirens", "crests and lettering", "the mobile data terminal"], evidence: ["blue lights and sirens", "crests and lettering", "the mobile data terminal"]}
- {kind: like, question: "How often is the Corvane 300 overhauled?", answer: "every 18 months", evidence: ["by the manufacturer every 18 months"]}
- {kind: like, question: "How often is the Corvane 300 S overhauled?", answer: "every 24 months", evidence: ["by the manufacturer every 24 months"]}
- {kind: yesno, question: "A resident dropped off a £6 tin of biscuits. Can we accept it?", answer: "yes", evidence: ["may be kept and need not be declared"]}
- {kind: yesno, question: "Are staff allowed to try to buy an old service van at auction?", answer: "yes", evidence: ["Employees may bid at such auctions"]}
- {kind: yesno, question: "Do the purchasing rules apply to non-uniformed staff?", answer: "yes", evidence: ["This Order binds all personnel"]}
- {kind: yesno, question: "do I have to log an expensive gift that I turned down", answer: "yes", evidence: ["whether accepted or refused"]}
- {kind: yesno, question: "Can I split a purchase in two to keep it under the limit?", answer: "no", evidence: ["A requirement shall not be divided"]}
- {kind: yesno, question: "Is it OK to buy a retirement gift with the station card?", answer: "no", evidence: ["Retirement presents"]}
- {kind: yesno, question: "Does price count for more than quality in tender scoring?", answer: "no", evidence: ["scored 60 per cent on quality"]}
- {kind: yesno, question: "Can I sign off the invoice for something I ordered myself?", answer: "no", evidence: ["may not also approve its payment"]}
- {kind: silent, question: "Can the purchasing card be used on overseas websites?", answer: ""}
- {kind: silent, question: "Are members of the tender panel named to the bidders?", answer: ""}
- {kind: silent, question: "does the Saltby Road repository have sprinklers", answer: ""}
- {kind: silent, question: "Is there an exam at the end of the budget holders' course?", answer: ""}
- {kind: unanswerable, question: "How long are fire safety audit records kept?", answer: ""}
- {kind: unanswerable, question: "Which company shreds our paper?", answer: ""}
- {kind: unanswerable, question: "When does the Corvane 300 S maintenance contract expire?", answer: ""}
- {kind: unanswerable, question: "How much public liability cover must a bidder have?", answer: ""}
