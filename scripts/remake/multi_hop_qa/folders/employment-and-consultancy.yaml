files:
  employment-contract.md: |
    # Contract of employment

    This Contract is made between Harrowgate Optics Limited (the "Company") and Imogen Tarrant (the "Employee"), who shall serve as Senior Test Engineer and report to the Head of Engineering.

    ## 1. Commencement and probation

    The employment commences on 3 February 2031, and no service with a previous employer counts towards continuity. The first six months shall be probationary, save that the Company may extend that period once, by not more than eight weeks.

    ## 2. Place and hours of work

    The Employee shall attend the Company's premises at Lantern Wharf for 37.5 hours a week. Notwithstanding the foregoing, she may perform her duties from home on up to two days in each week. No payment shall be made for additional hours, except that attendance required on a Sunday shall be compensated by equivalent time off.

    ## 3. Remuneration

    Salary accrues at £58,400 per annum and is payable in arrears on the 26th of each month. It shall be reviewed each October without any obligation to increase it. Subject to completion of probation, the Employee shall further be entitled to:

    - private medical insurance
    - life assurance of three times salary
    - an interest-free season ticket loan

    ## 4. Holiday and incapacity

    The Employee is entitled to 27 days of paid leave in addition to public holidays. Untaken leave is forfeited at the year's end, provided always that a maximum of four days may be carried forward. Incapacity exceeding seven consecutive days must be supported by a medical certificate.

    | Length of service | Sick pay at full rate | Sick pay at half rate |
    |---|---|---|
    | Under one year | 2 weeks | None |
    | One to four years | 8 weeks | 6 weeks |
    | Over four years | 16 weeks | 12 weeks |
  employment-termination.md: |
    # Employment contract, Part 2: termination and restrictions

    ## 5. Notice

    Following probation, either party may determine the employment on three months' written notice, and during probation on one week's notice. The Company may require the Employee to remain away from the premises for all or part of the notice period, during which her salary shall continue undiminished. Notwithstanding anything in this clause, the Company may dismiss summarily for:

    - theft or fraud
    - falsification of test records
    - violence towards a colleague

    ## 6. Grievances

    A grievance shall be raised by delivering a signed statement of the facts to the Company Secretary. Any appeal lies to the Appeals Officer and must be lodged within ten working days of the decision.

    ## 7. Restrictive covenants

    The Employee shall not join a competing business for four months after termination, nor solicit any customer for nine months thereafter. She acknowledges that these restraints are necessary because her duties give her access to unpublished lens designs and pricing. Nothing herein prevents her from holding up to 3 per cent of the shares of a listed company, whether or not it is a competitor. Nor shall any duty of confidence restrain her from disclosing wrongdoing to a regulator.
  consultancy-agreement.md: |
    # Consultancy agreement

    ## 1. Engagement

    The Company engages Pellam Advisory Limited (the "Consultant") to advise on coating processes until 30 November 2031, whereupon this Agreement shall expire without automatic renewal. The Consultant is an independent contractor and is not precluded from acting for other clients. It may furnish a suitably qualified substitute, subject to the prior written approval of the Project Sponsor. It has no authority to enter into contracts on the Company's behalf.

    ## 2. Fees

    The Company shall pay £740 per day, exclusive of VAT, for no more than twelve days in any month. Invoices shall be settled within 21 days of receipt, failing which interest runs at 4 per cent above base rate. To dispute an invoice, the Company must serve a reasoned objection within five working days and pay the uncontested part. Lodging shall be reimbursed at up to £135 a night.

    The following shall in no circumstances be reimbursed:

    - first-class rail fares
    - parking fines
    - professional subscriptions
    - client entertainment

    ## 3. Intellectual property

    Title to all deliverables vests in the Company upon payment in full. Notwithstanding that assignment, the Consultant retains its pre-existing methods and software, of which it grants the Company a perpetual licence. The Consultant shall not name the Company in its publicity.

    ## 4. Liability

    The Consultant's aggregate liability shall not exceed £250,000, save in respect of death, personal injury or fraud. It shall maintain professional indemnity insurance of not less than £1 million during the term and for two years afterwards. Neither party answers for delay occasioned by flood, war or epidemic.

    ## 5. Termination and disputes

    Either party may end this Agreement on 30 days' notice. The obligations of confidence survive for five years from expiry, except as to trade secrets, which are protected indefinitely. Any dispute shall first be referred to mediation in Castlebridge, the cost to be borne by the parties in equal shares.
  consultancy-schedule.md: |
    # Schedule to the consultancy agreement

    ## Deliverables

    | Deliverable | Due date | Completion bonus |
    |---|---|---|
    | Process audit report | 28 March 2031 | £1,500 |
    | Pilot coating trial | 18 July 2031 | £4,000 |
    | Operator training manual | 24 October 2031 | £2,250 |

    A deliverable is deemed accepted unless rejected within fifteen working days of submission. Where it is rejected, the Consultant shall remedy the defects at its own expense. Due dates falling in August are avoided since the coating line is shut down for annual maintenance in that month.

    ## Personnel

    Martin Okell shall lead the Consultant's work on site and be available on Tuesdays and Wednesdays. Marian Okell shall perform the laboratory analysis and be available on Fridays only. Each shall wear a visitor's pass, notwithstanding any familiarity with the Company's staff.
  designations.md: |
    # Designations applicable to both agreements

    Until the Company gives notice to the contrary, the offices mentioned in either agreement are held as follows, and a change of holder shall not constitute a variation.

    The Head of Engineering is Tobias Renwick, whose deputy is Alma Voss.

    The office of Appeals Officer is held by Priya Lindqvist, and that of Company Secretary by Gareth Moyle.

    Celia Drummond acts as Project Sponsor.

    ## Service of notices

    Notices shall be delivered by hand or by recorded post to 2 Lantern Wharf, Castlebridge. A posted notice is deemed received on the second business day after dispatch. For the avoidance of doubt, service by email is of no effect.

    ## Variation and waiver

    No variation of either agreement shall bind the parties unless recorded in writing and signed by both. Forbearance in enforcing a term shall not operate as a waiver of it, notwithstanding that the forbearance is repeated or prolonged. Should any provision be held void, the remainder shall continue in force.
questions:
- {kind: direct, question: "On what date does the employment commence?", answer: "3 February 2031", evidence: ["The employment commences on"]}
- {kind: direct, question: "How much professional indemnity insurance must the consultant maintain?", answer: "not less than £1 million", evidence: ["maintain professional indemnity insurance"]}
- {kind: direct, question: "posted notice deemed received", answer: "on the second business day after dispatch", evidence: ["A posted notice is deemed received"]}
- {kind: direct, question: "When is my salary reviewed?", answer: "each October", evidence: ["It shall be reviewed each October"]}
- {kind: paraphrase, question: "when is payday", answer: "the 26th of each month", evidence: ["payable in arrears on the 26th"]}
- {kind: paraphrase, question: "How often am I allowed to be remote?", answer: "up to two days in each week", evidence: ["perform her duties from home"]}
- {kind: paraphrase, question: "How much vacation can I roll over?", answer: "a maximum of four days", evidence: ["four days may be carried forward"]}
- {kind: paraphrase, question: "A rival firm has offered me a job. How long do I have to sit out?", answer: "four months after termination", evidence: ["shall not join a competing business"]}
- {kind: paraphrase, question: "What's the hotel budget for the Pellam people?", answer: "up to £135 a night", evidence: ["Lodging shall be reimbursed"]}
- {kind: paraphrase, question: "What is the penalty if we're late with Pellam's bill?", answer: "interest runs at 4 per cent above base rate", evidence: ["failing which interest runs"]}
- {kind: paraphrase, question: "At what point do we own what the contractor produces?", answer: "upon payment in full", evidence: ["Title to all deliverables vests"]}
- {kind: paraphrase, question: "When do I need a doctor's note?", answer: "Incapacity exceeding seven consecutive days", evidence: ["supported by a medical certificate"]}
- {kind: paraphrase, question: "what's the most we could sue Pellam for", answer: "£250,000, save in respect of death, personal injury or fraud", evidence: ["aggregate liability shall not exceed"]}
- {kind: chain, question: "What is the name of Imogen's boss?", answer: "Tobias Renwick", evidence: ["report to the Head of Engineering", "The Head of Engineering is Tobias Renwick"]}
- {kind: chain, question: "Which person would hear my grievance appeal?", answer: "Priya Lindqvist", evidence: ["Any appeal lies to the Appeals Officer", "held by Priya Lindqvist"]}
- {kind: chain, question: "Who, by name, signs off a substitute consultant?", answer: "Celia Drummond", evidence: ["furnish a suitably qualified substitute", "Celia Drummond acts as Project Sponsor"]}
- {kind: table, question: "How long is full-rate sick pay with over four years of service?", answer: "16 weeks", evidence: ["Over four years"]}
- {kind: table, question: "pilot coating trial deadline", answer: "18 July 2031", evidence: ["Pilot coating trial"]}
- {kind: table, question: "Which deliverable earns the £2,250 bonus?", answer: "Operator training manual", evidence: ["Operator training manual"]}
- {kind: how, question: "How do I make a formal complaint as an employee?", answer: "by delivering a signed statement of the facts to the Company Secretary", evidence: ["A grievance shall be raised"]}
- {kind: how, question: "Why does my contract have a non-compete?", answer: "because her duties give her access to unpublished lens designs and pricing", evidence: ["these restraints are necessary"]}
- {kind: how, question: "How do we challenge a consultancy invoice?", answer: "serve a reasoned objection within five working days and pay the uncontested part", evidence: ["To dispute an invoice"]}
- {kind: how, question: "Why is nothing due from the consultant in August?", answer: "the coating line is shut down for annual maintenance in that month", evidence: ["Due dates falling in August"]}
- {kind: list, question: "What perks do I get after probation?", answer: ["private medical insurance", "life assurance of three times salary", "an interest-free season ticket loan"], evidence: ["private medical insurance", "life assurance of three times salary", "an interest-free season ticket loan"]}
- {kind: list, question: "What could get me fired on the spot?", answer: ["theft or fraud", "falsification of test records", "violence towards a colleague"], evidence: ["theft or fraud", "falsification of test records", "violence towards a colleague"]}
- {kind: list, question: "Which expenses can't the consultant claim?", answer: ["first-class rail fares", "parking fines", "professional subscriptions", "client entertainment"], evidence: ["first-class rail fares", "parking fines", "professional subscriptions", "client entertainment"]}
- {kind: like, question: "Which days is Martin Okell available?", answer: "Tuesdays and Wednesdays", evidence: ["Martin Okell shall lead"]}
- {kind: like, question: "Which days is Marian Okell available?", answer: "Fridays only", evidence: ["Marian Okell shall perform"]}
- {kind: yesno, question: "Can Pellam take on work for other firms?", answer: "yes", evidence: ["not precluded from acting for other clients"]}
- {kind: yesno, question: "Do I still get paid on garden leave?", answer: "yes", evidence: ["her salary shall continue undiminished"]}
- {kind: yesno, question: "May I own 1 per cent of a listed rival's stock?", answer: "yes", evidence: ["Nothing herein prevents her from holding"]}
- {kind: yesno, question: "am I free to blow the whistle to a regulator", answer: "yes", evidence: ["disclosing wrongdoing to a regulator"]}
- {kind: yesno, question: "Is an emailed notice valid?", answer: "no", evidence: ["service by email is of no effect"]}
- {kind: yesno, question: "Does the consultancy roll over by itself at the end of the term?", answer: "no", evidence: ["expire without automatic renewal"]}
- {kind: yesno, question: "Can the consultant charge us for a first-class train ticket?", answer: "no", evidence: ["first-class rail fares"]}
- {kind: yesno, question: "Does the £740 day rate include VAT?", answer: "no", evidence: ["exclusive of VAT"]}
- {kind: silent, question: "Does the private medical insurance extend to my partner?", answer: ""}
- {kind: silent, question: "Can I bring a union rep to a grievance meeting?", answer: ""}
- {kind: silent, question: "can the employee buy extra holiday", answer: ""}
- {kind: silent, question: "Will the company lend the consultant a laptop?", answer: ""}
- {kind: unanswerable, question: "What mileage rate can the consultant claim?", answer: ""}
- {kind: unanswerable, question: "How much does the company pay into my pension?", answer: ""}
- {kind: unanswerable, question: "Who appoints the mediator?", answer: ""}
- {kind: unanswerable, question: "maximum season ticket loan amount", answer: ""}
