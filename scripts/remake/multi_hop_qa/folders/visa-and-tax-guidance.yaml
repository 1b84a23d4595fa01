files:
  visiting.md: |
    # Visit the Republic of Tessmark

    Citizens of Coastal Union states do not need a visa for stays of up to 60 days. Everyone else must apply online before travelling, as visas are not issued at the border. Your passport must be valid for at least four months beyond your departure date. All amounts in this guidance are in Tessmark crowns.

    | Visa | Longest stay | Fee | Usual decision time |
    |---|---|---|---|
    | Airside transit | 48 hours | 20 crowns | 2 working days |
    | Standard visitor | 90 days | 85 crowns | 12 working days |
    | Medical treatment | 180 days | 110 crowns | 7 working days |
    | Seasonal harvest | 8 months | 140 crowns | 25 working days |

    ## What visitors cannot do

    - take paid work with a local employer
    - marry or register a partnership
    - claim public benefits
    - enrol on a degree course

    Attending a conference or a job interview does not count as work and is allowed. If you remain after your permission ends, you will be fined 30 crowns for each day. An overstay of more than a month also brings a three-year ban on returning.
  work-permits.md: |
    # Work in Tessmark

    ## Talent Permit

    You can apply if you have a job offer paying at least 42,000 crowns a year. The permit lasts two years and is tied to the employer named on it. To change employer, file a variation request with your new contract before your first day.

    ## Talent Permit Gold

    This route needs an offer of at least 78,000 crowns a year. It lasts five years and is not tied to any employer. Your husband, wife or partner can work without a permit of their own.

    ## Documents for either permit

    - a signed employment contract
    - a police certificate
    - proof of health insurance
    - your highest diploma

    Papers in other languages must be put into Tessish or English by a sworn translator. You must attend a consulate in person, because fingerprints cannot be collected by post or online. Foreign diplomas are checked by the Recognition Bureau, which can add several weeks.

    ## If you are refused

    The fee is not returned. You can challenge the decision before the Migration Tribunal within 28 days of the refusal letter. If you already hold a permit and lose your job, you have a grace period of 75 days to find another.
  after-arrival.md: |
    # After you arrive

    Anyone staying longer than three months must register their address at the town hall within 14 days of moving in. You will be given a Civic Number on the spot. Keep it safe, as banks will not open an account without one. Your residence card follows by post, and a lost card is replaced for 55 crowns.

    A foreign driving licence may be used for your first twelve months. After that you must exchange it, which involves an eyesight check but no road test.

    ## Staying for good

    You qualify for permanent residence after six years of lawful stay. Absences must not total more than 300 days over that time. You must also pass a spoken Tessish examination at level B1, unless you are over 65. Citizenship is possible after nine years, and you do not have to give up your existing nationality.
  income-tax.md: |
    # Income tax for newcomers

    ## Whether you are resident

    You become tax resident once you spend 170 days here in a calendar year. Residents are taxed on their worldwide income, and others only on what they earn in Tessmark. Married couples are assessed separately and cannot file a joint return.

    | Band | Yearly income | Rate |
    |---|---|---|
    | Exempt | First 11,000 crowns | 0% |
    | Lower | 11,001 to 38,000 crowns | 17% |
    | Middle | 38,001 to 90,000 crowns | 29% |
    | Upper | Above 90,000 crowns | 41% |

    Gains on shares are charged at a flat 22 per cent, and rent from property at 19 per cent. To avoid paying twice on foreign earnings, attach the other country's assessment to your return and claim a credit. Such claims are handled by the Cross-Border Unit.

    ## What you can deduct

    - trade union dues
    - nursery fees up to 3,000 crowns
    - gifts to registered charities

    Removal costs are also deductible in the year you arrive, up to 4,500 crowns. The cost of commuting is not.

    ## Filing and paying

    Online returns are due by 31 May, and paper returns by 15 April. A late return attracts a penalty of 120 crowns, doubled after three months. Your first payslips may look small, since employers withhold at the top rate until they receive your Civic Number. Any excess is repaid within six weeks of assessment. Keep receipts for seven years.

    ## Working for yourself

    Sole traders pay in advance, in quarterly instalments. You must register for sales tax when turnover passes 26,000 crowns in any twelve months. If you cannot pay on time, ask for a payment plan before the due date rather than after it.
  offices.md: |
    # Government offices

    Offices close on public holidays and for the whole of Lantern Week. You do not need an appointment to hand in documents, but you do need one to speak to a caseworker. Interpreters are provided free if requested five days ahead.

    The Migration Tribunal sits at 3 Assize Square, Port Averil. It is independent of the Ministry of the Interior, which is at 30 Assize Square.

    The Recognition Bureau can be reached at diplomas@gov.tessmark.example.

    The Cross-Border Unit takes calls on 0400 218 660, mornings only. For all other tax matters, call the Revenue Service on 0400 218 100.

    ## Using an adviser

    You do not have to use a lawyer or an agent, and doing so will not make your application move faster. Anyone who charges for immigration advice must hold a ministry licence, which should be displayed at their premises. Accountants are licensed separately. You remain responsible for what is said on your behalf, so read every form before you sign it.

    A representative needs your written authority before officials will discuss your case. The authority lasts for eighteen months unless you withdraw it sooner. Letters will then go to the representative, with a copy in your online account.

    ## Leaving Tessmark

    If you move away permanently, hand back your residence card and give the town hall a forwarding address. A final tax return is required for the part of the year you spent here. Your Civic Number is never reassigned, and you will use the same one if you come back. Debts to the state are not cancelled by your departure and may delay a later application.
questions:
- {kind: direct, question: "How long must my passport be valid for?", answer: "at least four months beyond your departure date", evidence: ["Your passport must be valid"]}
- {kind: direct, question: "When are paper tax returns due?", answer: "15 April", evidence: ["paper returns by 15 April"]}
- {kind: direct, question: "sales tax registration turnover", answer: "26,000 crowns in any twelve months", evidence: ["register for sales tax when turnover"]}
- {kind: direct, question: "When do I become tax resident?", answer: "once you spend 170 days here in a calendar year", evidence: ["You become tax resident once"]}
- {kind: paraphrase, question: "What will it cost me if I leave a bit later than my visa allows?", answer: "30 crowns for each day", evidence: ["remain after your permission ends"]}
- {kind: paraphrase, question: "I've been made redundant. How long before I must leave the country?", answer: "75 days", evidence: ["you have a grace period"]}
- {kind: paraphrase, question: "how soon do I have to tell the authorities where I live", answer: "within 14 days of moving in", evidence: ["register their address at the town hall"]}
- {kind: paraphrase, question: "When could I get naturalised?", answer: "after nine years", evidence: ["Citizenship is possible after nine years"]}
- {kind: paraphrase, question: "How much does the state take from profit on selling stocks?", answer: "a flat 22 per cent", evidence: ["Gains on shares are charged"]}
- {kind: paraphrase, question: "How much of my relocation bill can I write off?", answer: "up to 4,500 crowns", evidence: ["Removal costs are also deductible"]}
- {kind: paraphrase, question: "fine for missing the tax deadline", answer: "120 crowns, doubled after three months", evidence: ["A late return attracts a penalty"]}
- {kind: paraphrase, question: "How often do freelancers settle their tax?", answer: "in quarterly instalments", evidence: ["Sole traders pay in advance"]}
- {kind: paraphrase, question: "How much time abroad is allowed if I want to settle indefinitely?", answer: "must not total more than 300 days", evidence: ["Absences must not total more than"]}
- {kind: chain, question: "What's the address for appealing a refused work permit?", answer: "3 Assize Square, Port Averil", evidence: ["challenge the decision before the Migration Tribunal", "The Migration Tribunal sits at"]}
- {kind: chain, question: "What is the email of the people who check my foreign diploma?", answer: "diplomas@gov.tessmark.example", evidence: ["Foreign diplomas are checked by", "The Recognition Bureau can be reached"]}
- {kind: chain, question: "Which number do I ring about a foreign tax credit claim?", answer: "0400 218 660", evidence: ["Such claims are handled by", "The Cross-Border Unit takes calls"]}
- {kind: table, question: "How much is the medical treatment visa?", answer: "110 crowns", evidence: ["Medical treatment"]}
- {kind: table, question: "which tax band is charged at 29%", answer: "Middle", evidence: ["38,001 to 90,000 crowns"]}
- {kind: table, question: "How long does a decision on a standard visitor visa take?", answer: "12 working days", evidence: ["12 working days"]}
- {kind: how, question: "How do I switch jobs on a Talent Permit?", answer: "file a variation request with your new contract before your first day", evidence: ["To change employer"]}
- {kind: how, question: "Why do I have to go to the consulate myself?", answer: "because fingerprints cannot be collected by post or online", evidence: ["attend a consulate in person"]}
- {kind: how, question: "Why was so much tax taken from my first wages?", answer: "employers withhold at the top rate until they receive your Civic Number", evidence: ["Your first payslips may look small"]}
- {kind: how, question: "how do I avoid double taxation", answer: "attach the other country's assessment to your return and claim a credit", evidence: ["To avoid paying twice"]}
- {kind: list, question: "What do I need to submit for a work permit?", answer: ["a signed employment contract", "a police certificate", "proof of health insurance", "your highest diploma"], evidence: ["a signed employment contract", "a police certificate", "proof of health insurance", "your highest diploma"]}
- {kind: list, question: "What is off limits on a visitor visa?", answer: ["take paid work with a local employer", "marry or register a partnership", "claim public benefits", "enrol on a degree course"], evidence: ["take paid work with a local employer", "marry or register a partnership", "claim public benefits", "enrol on a degree course"]}
- {kind: list, question: "Which expenses are tax deductible?", answer: ["trade union dues", "nursery fees up to 3,000 crowns", "gifts to registered charities", "Removal costs"], evidence: ["trade union dues", "nursery fees up to 3,000 crowns", "gifts to registered charities", "Removal costs are also deductible"]}
- {kind: like, question: "What salary do I need for the Talent Permit?", answer: "at least 42,000 crowns a year", evidence: ["a job offer paying at least"]}
- {kind: like, question: "What salary do I need for the Talent Permit Gold?", answer: "at least 78,000 crowns a year", evidence: ["This route needs an offer"]}
- {kind: yesno, question: "Does Tessmark allow dual citizenship?", answer: "yes", evidence: ["give up your existing nationality"]}
- {kind: yesno, question: "Can I be interviewed for a position while there as a tourist?", answer: "yes", evidence: ["a job interview does not count"]}
- {kind: yesno, question: "As a resident, do I owe tax on money I make overseas?", answer: "yes", evidence: ["taxed on their worldwide income"]}
- {kind: yesno, question: "can I drop off paperwork at an office without booking", answer: "yes", evidence: ["do not need an appointment to hand"]}
- {kind: yesno, question: "Can I get a visa on arrival?", answer: "no", evidence: ["visas are not issued at the border"]}
- {kind: yesno, question: "Can we have our wedding in Tessmark as visitors?", answer: "no", evidence: ["marry or register a partnership"]}
- {kind: yesno, question: "Do I get my money back if my permit is turned down?", answer: "no", evidence: ["The fee is not returned"]}
- {kind: yesno, question: "Can my wife and I submit one tax return together?", answer: "no", evidence: ["cannot file a joint return"]}
- {kind: silent, question: "Does the standard visitor visa allow multiple entries?", answer: ""}
- {kind: silent, question: "Can I pay my income tax by credit card?", answer: ""}
- {kind: silent, question: "can my parents join me on a Talent Permit Gold", answer: ""}
- {kind: silent, question: "Can I retake the Tessish exam if I fail?", answer: ""}
- {kind: unanswerable, question: "What is the application fee for a Talent Permit?", answer: ""}
- {kind: unanswerable, question: "What is the sales tax rate?", answer: ""}
- {kind: unanswerable, question: "Which countries are in the Coastal Union?", answer: ""}
- {kind: unanswerable, question: "How much does it cost to exchange my driving licence?", answer: ""}
