files:
  about-your-policy.md: |
    # Pellam Travel Insurance: policy wording

    ## Who can be insured

    You must have lived in the United Kingdom for at least six of the last twelve months and be registered with a doctor here. We insure people aged 79 or under on the day the policy starts. Children named on the schedule do not have to travel with you, as long as a responsible adult goes with them. The policy is underwritten by Harrowgale Mutual and sold by Pellam Direct.

    ## Annual plans

    ### Voyager

    You may take any number of trips, each lasting up to 31 days. An excess of £100 per person is taken from each claim. Holidays at home count if you have booked two nights or more.

    ### Voyager Extra

    You may take any number of trips, each lasting up to 62 days. The excess falls to £35 per person. This plan also includes 17 days of winter sports a year.

    ## Words with special meanings

    A close relative means your spouse or partner, parent, child, brother, sister or grandparent. Cousins and friends, however dear, fall outside that definition. A trip begins when you leave your front door and ends when you come back to it, and both must happen during the period shown on your schedule. Valuables means jewellery, watches, cameras, telephones and computers, together with their accessories.

    Where we say Europe, we include Iceland, Madeira, the Canary Islands and Morocco. A stop of less than eight hours to change aircraft somewhere else does not alter the area you need. Please read the schedule and this booklet together, as between them they form the contract.

    ## Changing your mind

    If the cover does not suit you, tell us within 14 days of receiving your documents and we will return the whole premium, provided you have not travelled or claimed. After that no refund is due. We write 28 days before renewal, and an amendment part way through the year costs £12.
  medical.md: |
    # Section A: Your health

    ## Before you go

    Existing conditions must be declared to our screening service, Clearwell. You must tell them about:

    - any heart or breathing condition
    - cancer treated in the past five years
    - tests for which you await results

    Pregnancy is not treated as an illness and need not be declared. Complications are covered until the end of week 32, or week 24 if you are carrying twins.

    ## While you are away

    Go to a public hospital where you can, because private clinics in resorts often order treatment that is not medically needed. If you are admitted, or the bill looks likely to pass £500, someone must ring Lantern Assistance straight away. They can guarantee payment to the hospital and, if our doctor agrees, fly you home. We also pay £30 for each full day you spend as an in-patient, and up to £350 for emergency dental work to relieve pain.

    If you are too ill to return on the planned date, the policy extends automatically and free of charge until you are fit to travel. One relative may stay with you, with room and meals paid at up to £90 a night.
  trip-and-belongings.md: |
    # Sections B to D: Your trip and your things

    ## Limits per person

    | Benefit | Voyager | Voyager Extra |
    |---|---|---|
    | Emergency medical costs | £5 million | £15 million |
    | Cancelling your trip | £2,500 | £7,500 |
    | Personal baggage | £1,250 | £3,000 |
    | Legal expenses abroad | £10,000 | £40,000 |

    ## Cancellation

    We repay travel and accommodation costs that you cannot recover elsewhere if you have to cancel because of:

    1. the death or serious illness of a close relative
    2. a summons for jury service
    3. compulsory redundancy
    4. fire or flood at your home

    ## Delays

    Once your departure has been held up for 12 hours we pay £25, and the same again for each further 12 hours. After 24 hours you may abandon the trip altogether. If the carrier misplaces your luggage on the outward journey, you may spend up to £150 on essential clothing and toiletries. Nothing is paid for luggage delayed on the way home.

    ## Possessions

    The most we pay for any single article is £400, and for cash £200. Items more than two years old are valued after a deduction for wear and tear. Valuables must be kept on your person or locked in a safe, and are never insured in checked-in bags. Report a theft to the local police within 24 hours of discovering it and ask for a written record.
  exclusions.md: |
    # General exclusions and activities

    ## We will not pay for

    - Travel to a region against official government advice
    - Cosmetic surgery or other planned treatment
    - Being refused entry for want of a visa
    - Injury while riding a quad bike
    - Deciding that you no longer wish to go

    ## Sports

    Most ordinary holiday pursuits, including snorkelling, kayaking and pony trekking, are insured without extra premium. Scuba diving is included to a depth of 18 metres, and hill walking to an altitude of 3,000 metres. You may ride a hired moped of up to 125cc if you wear a helmet and hold the right licence. Anything done for prize money falls outside the policy, since our prices assume that you take part only for leisure.

    Other activities can sometimes be added, so do ask before you book. We will confirm any addition on a new schedule, which you should take with you.
  claims.md: |
    # Claims and complaints

    ## Making a claim

    Send us the form within 45 days of getting home. You can start a claim by signing in to your account and choosing Report an incident. We accept photographs of receipts, so there is no need to post originals, but keep them for six months in case we ask. Agreed sums are paid by bank transfer within five working days. Foreign bills are converted to sterling at the rate in force on the day you paid them.

    For a cancellation, please enclose:

    - your booking confirmation
    - the operator's cancellation invoice
    - proof of the reason

    ## If you are unhappy

    Complaints are investigated by the Customer Advocate, who aims to give a final response within eight weeks. If you are still dissatisfied, you have six months to approach the ombudsman. Doing so does not affect your right to go to court.

    ## Useful contacts

    | Who | Contact | Hours |
    |---|---|---|
    | Lantern Assistance | +44 20 7946 0181 | Day and night |
    | Clearwell | 020 7946 0455 | Weekdays 9 to 5 |
    | Customer Advocate | advocate@pellam.example | Weekdays 10 to 4 |
questions:
- {kind: direct, question: "Who underwrites the policy?", answer: "Harrowgale Mutual", evidence: ["underwritten by Harrowgale Mutual"]}
- {kind: direct, question: "emergency dental limit", answer: "up to £350", evidence: ["for emergency dental work"]}
- {kind: direct, question: "To what depth is scuba diving included?", answer: "18 metres", evidence: ["Scuba diving is included to a depth"]}
- {kind: direct, question: "When must I report a theft to the police?", answer: "within 24 hours of discovering it", evidence: ["Report a theft to the local police"]}
- {kind: paraphrase, question: "What's the upper age limit?", answer: "79 or under on the day the policy starts", evidence: ["people aged 79 or under"]}
- {kind: paraphrase, question: "how long is the cooling-off period", answer: "within 14 days of receiving your documents", evidence: ["within 14 days of receiving your documents"]}
- {kind: paraphrase, question: "What's the admin fee for a mid-term change?", answer: "£12", evidence: ["an amendment part way through the year"]}
- {kind: paraphrase, question: "I'm expecting two babies. How far along can I be and still be insured?", answer: "week 24", evidence: ["if you are carrying twins"]}
- {kind: paraphrase, question: "The airline left my suitcase behind when we flew out. What's my budget for replacements?", answer: "up to £150 on essential clothing and toiletries", evidence: ["If the carrier misplaces your luggage"]}
- {kind: paraphrase, question: "What is the cap on one item, like a camera?", answer: "£400", evidence: ["for any single article"]}
- {kind: paraphrase, question: "How high up a mountain am I allowed to hike?", answer: "3,000 metres", evidence: ["hill walking to an altitude"]}
- {kind: paraphrase, question: "Once you approve my claim, how soon does the money arrive?", answer: "within five working days", evidence: ["Agreed sums are paid by bank transfer"]}
- {kind: paraphrase, question: "What hotel allowance does my wife get if she remains abroad while I'm sick?", answer: "up to £90 a night", evidence: ["One relative may stay with you"]}
- {kind: chain, question: "What number do I call if I'm admitted to hospital abroad?", answer: "+44 20 7946 0181", evidence: ["someone must ring Lantern Assistance", "+44 20 7946 0181"]}
- {kind: chain, question: "Which phone number is for declaring an existing condition?", answer: "020 7946 0455", evidence: ["declared to our screening service", "020 7946 0455"]}
- {kind: chain, question: "email address for complaints", answer: "advocate@pellam.example", evidence: ["Complaints are investigated by the Customer Advocate", "advocate@pellam.example"]}
- {kind: table, question: "What's the baggage limit on Voyager Extra?", answer: "£3,000", evidence: ["Personal baggage"]}
- {kind: table, question: "Which benefit is limited to £10,000 on Voyager?", answer: "Legal expenses abroad", evidence: ["Legal expenses abroad"]}
- {kind: table, question: "when is Clearwell open", answer: "Weekdays 9 to 5", evidence: ["Weekdays 9 to 5"]}
- {kind: how, question: "Why does the insurer prefer state hospitals?", answer: "because private clinics in resorts often order treatment that is not medically needed", evidence: ["private clinics in resorts often order"]}
- {kind: how, question: "How do I open a claim?", answer: "by signing in to your account and choosing Report an incident", evidence: ["signing in to your account"]}
- {kind: how, question: "Why aren't competitions with cash prizes insured?", answer: "since our prices assume that you take part only for leisure", evidence: ["our prices assume that you take part"]}
- {kind: how, question: "How are expenses in euros turned into pounds?", answer: "at the rate in force on the day you paid them", evidence: ["Foreign bills are converted to sterling"]}
- {kind: list, question: "Which health problems do I have to disclose?", answer: ["any heart or breathing condition", "cancer treated in the past five years", "tests for which you await results"], evidence: ["any heart or breathing condition", "cancer treated in the past five years", "tests for which you await results"]}
- {kind: list, question: "What are the accepted reasons for calling off a holiday?", answer: ["the death or serious illness of a close relative", "a summons for jury service", "compulsory redundancy", "fire or flood at your home"], evidence: ["serious illness of a close relative", "a summons for jury service", "compulsory redundancy", "fire or flood at your home"]}
- {kind: list, question: "What should I send with a cancellation claim?", answer: ["your booking confirmation", "the operator's cancellation invoice", "proof of the reason"], evidence: ["your booking confirmation", "the operator's cancellation invoice", "proof of the reason"]}
- {kind: like, question: "How long can one trip be on Voyager?", answer: "up to 31 days", evidence: ["each lasting up to 31 days"]}
- {kind: like, question: "How long can one trip be on Voyager Extra?", answer: "up to 62 days", evidence: ["each lasting up to 62 days"]}
- {kind: yesno, question: "My son is on the policy. Is he insured if he goes away with his grandparents instead of me?", answer: "yes", evidence: ["do not have to travel with you"]}
- {kind: yesno, question: "Will pictures of my receipts do?", answer: "yes", evidence: ["We accept photographs of receipts"]}
- {kind: yesno, question: "am i covered for kayaking as standard", answer: "yes", evidence: ["including snorkelling, kayaking and pony trekking"]}
- {kind: yesno, question: "Can I still sue after going to the ombudsman?", answer: "yes", evidence: ["does not affect your right to go"]}
- {kind: yesno, question: "Am I insured if I get hurt quad biking?", answer: "no", evidence: ["Injury while riding a quad bike"]}
- {kind: yesno, question: "Is jewellery covered in hold luggage?", answer: "no", evidence: ["never insured in checked-in bags"]}
- {kind: yesno, question: "Can I claim if I'm turned away at the border because I had no visa?", answer: "no", evidence: ["Being refused entry for want of"]}
- {kind: yesno, question: "Does the policy let me rent a 250cc scooter?", answer: "no", evidence: ["a hired moped of up to 125cc"]}
- {kind: silent, question: "Can I pay the premium monthly?", answer: ""}
- {kind: silent, question: "Are kennel fees paid if I get home late?", answer: ""}
- {kind: silent, question: "does Lantern Assistance provide interpreters", answer: ""}
- {kind: silent, question: "Will making a claim raise my renewal price?", answer: ""}
- {kind: unanswerable, question: "How much is the annual premium for Voyager Extra?", answer: ""}
- {kind: unanswerable, question: "What's the limit for replacing a lost passport?", answer: ""}
- {kind: unanswerable, question: "What is the ombudsman's phone number?", answer: ""}
- {kind: unanswerable, question: "How long does medical screening take?", answer: ""}
