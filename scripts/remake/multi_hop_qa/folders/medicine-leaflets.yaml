files:
  velmorin.md: |
    # Velmorin tablets: information for the patient

    Read all of this leaflet before you start, and keep it, as you may need to read it again. Velmorin contains tavrelostat, which is used to prevent migraine in adults. It will not relieve an attack that has already begun. Most people notice a benefit after four to six weeks, so try not to be discouraged early on.

    ## Do not take Velmorin if you

    - have severe liver disease
    - are pregnant or trying to conceive
    - have had a stroke in the past year
    - are younger than 18

    ## Taking your tablets

    ### Velmorin

    The usual dose is one 20 mg tablet twice a day. Food makes no difference, so it can be taken with or without a meal. The score line is there to let you break the tablet if you have difficulty swallowing it whole.

    ### Velmorin XR

    The usual dose is one 50 mg tablet at bedtime. Do not crush or chew it, because damaging the coating releases the whole day's medicine at once. You may see the empty shell in your stool, which is harmless.

    ### Missed doses and stopping

    If you forget a tablet, take it when you remember unless the next is due within five hours. Never double up. To come off treatment, halve the dose for two weeks under your doctor's supervision. Stopping suddenly can bring on rebound headaches.

    ## Possible side effects

    | Effect | How often | Advice |
    |---|---|---|
    | Dry mouth | More than 1 in 10 people | Sip water regularly |
    | Tingling fingers | Up to 1 in 10 people | Usually fades in a fortnight |
    | Blurred vision | Up to 1 in 100 people | Arrange an eye test |
    | Yellow skin | Up to 1 in 1,000 people | Seek urgent help |

    Drowsiness is likely at first, and you should not drive during the first seven days. Avoid grapefruit juice throughout treatment. The tablets do not weaken hormonal contraceptives.
  brethaline.md: |
    # Brethaline dry powder inhaler

    Brethaline (osmeterol) keeps the airways open in people with asthma aged six and over. Adults take two inhalations morning and evening, while children take one inhalation each morning. Carry on even when you feel well. It is not a rescue inhaler and must not be used for sudden breathlessness.

    ## Using the device

    1. Slide the cover until it clicks.
    2. Breathe out away from the mouthpiece.
    3. Inhale quickly and deeply.
    4. Hold your breath for eight seconds.

    Afterwards, rinse your mouth and spit, since powder left in the throat encourages thrush to grow. Some people become hoarse or notice a slight tremor of the hands. The powder contains lactose, but the amount is too small to trouble those with an intolerance. Mothers need not stop breast-feeding while they use it.

    ## Care of the inhaler

    Each device holds 120 doses. The counter turns red when 20 remain, and that is the moment to order your next prescription. To clean it, wipe the mouthpiece with a dry tissue once a week. It must never be put in water. Discard the inhaler ten weeks after opening the foil pouch, even if it is not empty.
  dermaquel.md: |
    # Dermaquel 0.5% cream

    Your doctor has prescribed Dermaquel to calm the itching and redness of eczema. The active substance is fenucortide. The other ingredients are white soft paraffin, cetyl alcohol and purified water.

    ## Applying the cream

    Smooth a thin layer over the affected patches once daily. One fingertip's length covers an area the size of two adult palms. Wait at least 30 minutes before putting on a moisturiser. A course should last no more than 14 days on the body, or five days on the face, because longer use can leave the skin thin and easily bruised.

    ## Where it should not go

    - on the eyelids
    - on cold sores
    - on open wounds
    - under airtight dressings

    ## Warnings

    Brief stinging is common and is no reason to give up. If the cream gets in your eyes, flush them with lukewarm water for ten minutes. Keep away from naked flames, as clothing and bedding that have absorbed paraffin catch fire more easily. Washing the fabric reduces this risk but does not remove it.
  ferrodax.md: |
    # Ferrodax oral solution for children

    This leaflet is written for parents and carers. Ferrodax is a blackcurrant-flavoured liquid that treats anaemia caused by a lack of iron. It is sugar free. Shake the bottle well and measure each dose with the syringe provided, as kitchen spoons vary too much.

    | Child's weight | Daily amount | Bottle lasts |
    |---|---|---|
    | 5 to 9 kg | 2.5 ml | 24 days |
    | 10 to 19 kg | 4 ml | 15 days |
    | 20 to 35 kg | 7.5 ml | 8 days |

    You may stir the dose into orange juice, but not into milk, which hinders absorption. Black stools are to be expected and do no harm. Your doctor will repeat the blood test after three months. Once opened, the bottle belongs in the refrigerator and keeps for 28 days.

    An overdose of iron is dangerous for a small child. If too much has been swallowed, call the Poisons Line at once, even if your child seems well.
  further-information.md: |
    # Further information on all four medicines

    ## Storage and disposal

    Keep medicines out of the sight and reach of children. Unless its own leaflet says otherwise, store each one below 25 °C. The expiry date refers to the last day of the month shown. Return anything unused to a pharmacy rather than pouring it down the sink.

    ## Manufacturers

    Velmorin and Dermaquel are made by Aldersey Pharma. The inhaler and the oral solution are both produced by Norrvik Laboratories. Suspected side effects should be reported to the Medicines Watch office, whoever made the product.

    ## Addresses and telephone numbers

    Aldersey Pharma has its works at 14 Tanpit Road, Corsley.

    Norrvik Laboratories is at Unit 6, Heron Quay, Selmouth.

    The Poisons Line is open day and night on 01632 960 911. For this text in Braille or large print, ring 01632 960 204 during office hours.

    Medicines Watch receives reports at yellow@medwatch.example and does not need the patient's name.

    ## If you have more questions

    These medicines have been prescribed for one person only. Do not pass them on, even to someone whose symptoms seem the same as yours. Tell your doctor, dentist or pharmacist about everything else you take, including herbal remedies and anything bought without a prescription, and bring the packets along if you are admitted to hospital. The leaflets were last revised in March 2031.
questions:
- {kind: direct, question: "What is the active substance in Dermaquel?", answer: "fenucortide", evidence: ["The active substance is fenucortide"]}
- {kind: direct, question: "How many doses does a Brethaline device hold?", answer: "120 doses", evidence: ["Each device holds 120 doses"]}
- {kind: direct, question: "braille leaflet phone number", answer: "01632 960 204", evidence: ["in Braille or large print"]}
- {kind: direct, question: "When will the doctor repeat the blood test on Ferrodax?", answer: "after three months", evidence: ["will repeat the blood test"]}
- {kind: paraphrase, question: "how long until the migraine pills kick in", answer: "four to six weeks", evidence: ["Most people notice a benefit"]}
- {kind: paraphrase, question: "I've just been put on Velmorin. When must I stay off the road?", answer: "during the first seven days", evidence: ["you should not drive"]}
- {kind: paraphrase, question: "Which drink clashes with Velmorin?", answer: "grapefruit juice", evidence: ["Avoid grapefruit juice throughout treatment"]}
- {kind: paraphrase, question: "How many puffs of Brethaline should my eight-year-old have?", answer: "one inhalation each morning", evidence: ["children take one inhalation"]}
- {kind: paraphrase, question: "When do I throw out an unwrapped asthma puffer?", answer: "ten weeks after opening the foil pouch", evidence: ["Discard the inhaler ten weeks"]}
- {kind: paraphrase, question: "gap between Dermaquel and body lotion", answer: "at least 30 minutes", evidence: ["before putting on a moisturiser"]}
- {kind: paraphrase, question: "What does the kids' iron syrup taste of?", answer: "blackcurrant", evidence: ["a blackcurrant-flavoured liquid"]}
- {kind: paraphrase, question: "What do I do with leftover pills?", answer: "Return anything unused to a pharmacy", evidence: ["Return anything unused to a pharmacy"]}
- {kind: paraphrase, question: "What's the longest I can keep using the eczema ointment on my cheeks?", answer: "five days", evidence: ["five days on the face"]}
- {kind: chain, question: "My toddler drank extra Ferrodax. What number do I ring?", answer: "01632 960 911", evidence: ["If too much has been swallowed", "open day and night on"]}
- {kind: chain, question: "What is the address of the company that makes Dermaquel?", answer: "14 Tanpit Road, Corsley", evidence: ["are made by Aldersey Pharma", "has its works at"]}
- {kind: chain, question: "Which email do I use to report a side effect?", answer: "yellow@medwatch.example", evidence: ["Suspected side effects should be reported", "Medicines Watch receives reports at"]}
- {kind: table, question: "How common is blurred vision on Velmorin?", answer: "Up to 1 in 100 people", evidence: ["Arrange an eye test"]}
- {kind: table, question: "ferrodax daily amount for a child of 10 to 19 kg", answer: "4 ml", evidence: ["10 to 19 kg"]}
- {kind: table, question: "Which Velmorin side effect calls for urgent help?", answer: "Yellow skin", evidence: ["Seek urgent help"]}
- {kind: how, question: "Why do I have to rinse after using the inhaler?", answer: "powder left in the throat encourages thrush to grow", evidence: ["rinse your mouth and spit"]}
- {kind: how, question: "How do I quit Velmorin safely?", answer: "halve the dose for two weeks under your doctor's supervision", evidence: ["To come off treatment"]}
- {kind: how, question: "Why is the cream a fire hazard?", answer: "clothing and bedding that have absorbed paraffin catch fire more easily", evidence: ["Keep away from naked flames"]}
- {kind: how, question: "how should I clean my Brethaline", answer: "wipe the mouthpiece with a dry tissue once a week", evidence: ["wipe the mouthpiece with a dry tissue"]}
- {kind: list, question: "Who mustn't use Velmorin?", answer: ["have severe liver disease", "are pregnant or trying to conceive", "have had a stroke in the past year", "are younger than 18"], evidence: ["have severe liver disease", "are pregnant or trying to conceive", "a stroke in the past year", "are younger than 18"]}
- {kind: list, question: "What are the steps for taking a dose from the inhaler?", answer: ["Slide the cover until it clicks", "Breathe out away from the mouthpiece", "Inhale quickly and deeply", "Hold your breath for eight seconds"], evidence: ["Slide the cover until it clicks", "Breathe out away from the mouthpiece", "Inhale quickly and deeply", "Hold your breath for eight seconds"]}
- {kind: list, question: "Where must I avoid putting Dermaquel?", answer: ["on the eyelids", "on cold sores", "on open wounds", "under airtight dressings"], evidence: ["on the eyelids", "on cold sores", "on open wounds", "under airtight dressings"]}
- {kind: like, question: "What's the usual dose of ordinary Velmorin?", answer: "one 20 mg tablet twice a day", evidence: ["one 20 mg tablet twice a day"]}
- {kind: like, question: "What's the usual dose of Velmorin XR?", answer: "one 50 mg tablet at bedtime", evidence: ["one 50 mg tablet at bedtime"]}
- {kind: yesno, question: "Can I take standard Velmorin on an empty stomach?", answer: "yes", evidence: ["with or without a meal"]}
- {kind: yesno, question: "Can I keep nursing my baby on Brethaline?", answer: "yes", evidence: ["need not stop breast-feeding"]}
- {kind: yesno, question: "is dark poo normal with Ferrodax", answer: "yes", evidence: ["Black stools are to be expected"]}
- {kind: yesno, question: "Will my birth control pill still work with Velmorin?", answer: "yes", evidence: ["do not weaken hormonal contraceptives"]}
- {kind: yesno, question: "I'm expecting a baby. Can I take Velmorin?", answer: "no", evidence: ["are pregnant or trying to conceive"]}
- {kind: yesno, question: "Is Dermaquel all right to put on a cold sore?", answer: "no", evidence: ["on cold sores"]}
- {kind: yesno, question: "Can I mix Ferrodax with my son's milk?", answer: "no", evidence: ["but not into milk"]}
- {kind: yesno, question: "Is Brethaline suitable for a four-year-old?", answer: "no", evidence: ["asthma aged six and over"]}
- {kind: silent, question: "Can I drink wine while on Velmorin?", answer: ""}
- {kind: silent, question: "Does Ferrodax stain teeth?", answer: ""}
- {kind: silent, question: "is dermaquel safe in pregnancy", answer: ""}
- {kind: silent, question: "Is Brethaline permitted in competitive sport?", answer: ""}
- {kind: unanswerable, question: "How many tablets are in a pack of Velmorin?", answer: ""}
- {kind: unanswerable, question: "What is the Ferrodax dose for a 45 kg child?", answer: ""}
- {kind: unanswerable, question: "How long does a tube of Dermaquel keep after opening?", answer: ""}
- {kind: unanswerable, question: "What is Norrvik Laboratories' telephone number?", answer: ""}
