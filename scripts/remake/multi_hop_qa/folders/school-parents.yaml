files:
  school-day.md: |
    # The day at Alderbeck Primary

    ## Mornings

    We are delighted that your family is joining us, and we hope these pages answer most of your questions. The gates open at 8.35 and the register is taken at 8.50. Children who arrive after that should come in through the front office, where an adult signs them in. Please do not drive into the staff car park, even on wet days. The landlord of the Three Herons kindly lets families leave cars in his yard for up to twenty minutes.

    ## Home time

    Infants finish at 3.10 and juniors at 3.20. Pupils in Years 5 and 6 may walk home alone once we hold a signed consent slip. If somebody different is collecting, ring the office before 2.30 and give that person your family password. We never hand a child to anyone under sixteen.

    ## Clubs

    | Club | Day | Place | Cost per term |
    |---|---|---|---|
    | Choir | Monday | Music hut | Free |
    | Chess | Tuesday | Library corner | £12 |
    | Gymnastics | Wednesday | Main hall | £28 |
    | Gardening | Friday | Allotment beds | £6 |

    Early Birds, our breakfast provision, starts at 7.40 and costs £3.50 a morning. Early Birds Plus starts at 7.10, includes something cooked, and costs £5.25 a morning. Bookings for both are looked after by the bursar.
  absence-and-health.md: |
    # Absence and health

    ## When your child is unwell

    Leave a message on the absence line by 9.15 on each day of illness, giving your child's name and class. After sickness or diarrhoea, children must stay at home for 48 hours from the last episode. There is no need to keep a child off for head lice, so long as treatment has begun. We ask for a doctor's note only when an absence runs beyond five school days.

    ## Leave in term time

    Family holidays will not be authorised. For exceptional events, such as a funeral or a religious festival, write to the head teacher at least three weeks ahead where you can. We contact families when attendance falls below 92 per cent.

    ## Medicines

    Care plans for asthma and diabetes are drawn up by the welfare officer. Staff can give prescribed medicine at lunchtime, but it has to arrive with:

    - the original pharmacy label
    - a completed green form
    - a measuring spoon or syringe

    Inhalers are kept in a red box in each classroom, so that a child can reach one in seconds during an attack. All other medicines are locked in the office fridge or cabinet.
  uniform-and-meals.md: |
    # Uniform and meals

    ## What to wear

    Children wear a bottle-green jumper, a white polo shirt and grey trousers or a skirt. Jumpers with the crest come from Pellow Outfitters on Bridge Street, but the crest is not compulsory and a plain supermarket jumper is perfectly fine. The Friends sell good second-hand items on the first Friday of each month. Stray clothing ends up in the wooden chest outside the hall, and whatever is unclaimed at half term goes to charity.

    ### PE bag

    - black shorts
    - a T-shirt in the house colour
    - plimsolls or trainers

    ### Please leave these at home

    - Smart watches
    - Trading cards
    - Hoop earrings
    - Glass bottles

    ## Lunch

    A hot dinner costs £2.65 a day for juniors, while infants eat free. Choose meals on the ParentPurse website by midnight on the previous Sunday. There is a vegetarian dish every day. Packed lunches must not contain nuts or sesame, because several of our pupils have life-threatening allergies to them. For birthdays we suggest giving a book to the class shelf instead of bringing cake.
  learning.md: |
    # Learning and trips

    ## Homework

    We ask every family to read together for fifteen minutes each evening. Junior homework goes out on Thursday and is due the following Tuesday. If it is causing tears, stop and jot a note in the planner so the teacher can go over it. A lost library book is charged at a flat £4, and there are no fines for bringing one back late.

    ## Hearing about progress

    Consultation evenings fall in October and February, with ten minutes for each family. Written reports come home in the second week of July. Parents who live apart can each have their own appointment. Assessments for dyslexia are arranged by the inclusion lead, usually after a term of extra help in class.

    ## Visits

    | Year group | Destination | Month | Contribution |
    |---|---|---|---|
    | Year 2 | Hobb Lane Farm | May | £11 |
    | Year 4 | Carrow Castle | March | £17 |
    | Year 6 | Skelder Outdoor Centre | June | £185 |

    No child is left behind because a family cannot pay. The Year 6 residential can be paid for in five instalments. Adults who would like to help on visits need a background check, which takes around six weeks. Younger brothers and sisters cannot come along with helpers.
  contacts.md: |
    # Keeping in touch

    ## Our staff

    The head teacher is Mrs Ilse Varrow, and her deputy is Mr Tobin Achebe. Mr Penhale, the bursar, works on Mondays and Thursdays only. Our welfare officer, Ms Dacosta, is based in the Willow Room. Mrs Quill is the inclusion lead and can be reached on extension 23. Teachers aim to answer messages within two school days, and are not expected to reply at weekends.

    ## If you are worried

    Speak to the class teacher first, as most things are settled in a short chat. If that does not help, make an appointment with the deputy head. Formal complaints go in writing to the chair of governors, who will respond within fifteen school days.

    ## Snow and other closures

    We decide by 6.45 in the morning and send a text to the first contact on each child's record. To change your contact details, fill in the yellow sheet at the office and hand it to the secretary. Do please keep them current.

    ## Photographs

    You are welcome to take pictures at plays and on sports day. Pictures showing other people's children must not be posted online.

    ## The Friends of Alderbeck

    Every parent and carer is automatically one of the Friends, and there is nothing to pay. The committee gathers in the staff room once each half term, usually with biscuits. Last year the winter fair and the sponsored walk raised £4,300 between them, which paid for the new climbing frame. This year we are saving for a shaded seating area by the pond. If you can spare even an hour to run a stall, they would love to hear from you.
questions:
- {kind: direct, question: "What time do the school gates open?", answer: "8.35", evidence: ["The gates open at 8.35"]}
- {kind: direct, question: "junior hot dinner cost", answer: "£2.65 a day", evidence: ["A hot dinner costs"]}
- {kind: direct, question: "When do written reports come home?", answer: "in the second week of July", evidence: ["Written reports come home"]}
- {kind: direct, question: "Who is the head teacher?", answer: "Mrs Ilse Varrow", evidence: ["head teacher is Mrs Ilse Varrow"]}
- {kind: paraphrase, question: "My son threw up last night. How long do I keep him off?", answer: "48 hours from the last episode", evidence: ["must stay at home for 48 hours"]}
- {kind: paraphrase, question: "where do I look for my daughter's missing cardigan", answer: "in the wooden chest outside the hall", evidence: ["Stray clothing ends up"]}
- {kind: paraphrase, question: "When can I buy used uniform?", answer: "on the first Friday of each month", evidence: ["sell good second-hand items"]}
- {kind: paraphrase, question: "What's the cut-off for ordering next week's food?", answer: "by midnight on the previous Sunday", evidence: ["Choose meals on the ParentPurse website"]}
- {kind: paraphrase, question: "How long does vetting take for parent volunteers?", answer: "around six weeks", evidence: ["need a background check"]}
- {kind: paraphrase, question: "How soon should I hear back after emailing my kid's teacher?", answer: "within two school days", evidence: ["aim to answer messages within"]}
- {kind: paraphrase, question: "minimum age of a sibling doing pickup", answer: "sixteen", evidence: ["anyone under sixteen"]}
- {kind: paraphrase, question: "Which months are the parent-teacher meetings in?", answer: "October and February", evidence: ["Consultation evenings fall in"]}
- {kind: paraphrase, question: "How long can I park at the pub during drop-off?", answer: "up to twenty minutes", evidence: ["leave cars in his yard"]}
- {kind: chain, question: "Which days is the person who handles Early Birds bookings in school?", answer: "Mondays and Thursdays only", evidence: ["looked after by the bursar", "works on Mondays and Thursdays only"]}
- {kind: chain, question: "Which room do I go to about an asthma care plan?", answer: "the Willow Room", evidence: ["Care plans for asthma and diabetes", "based in the Willow Room"]}
- {kind: chain, question: "What's the name of the person who sets up dyslexia assessments?", answer: "Mrs Quill", evidence: ["Assessments for dyslexia are arranged", "Mrs Quill is the inclusion lead"]}
- {kind: table, question: "How much is gymnastics per term?", answer: "£28", evidence: ["Gymnastics"]}
- {kind: table, question: "which club meets on Tuesday", answer: "Chess", evidence: ["Library corner"]}
- {kind: table, question: "Where does Year 4 go on their trip?", answer: "Carrow Castle", evidence: ["Carrow Castle"]}
- {kind: how, question: "Grandma is picking up today. How do I arrange that?", answer: "ring the office before 2.30 and give that person your family password", evidence: ["ring the office before 2.30"]}
- {kind: how, question: "Why is sesame banned from lunchboxes?", answer: "because several of our pupils have life-threatening allergies to them", evidence: ["have life-threatening allergies"]}
- {kind: how, question: "How do I give the school my new phone number?", answer: "fill in the yellow sheet at the office and hand it to the secretary", evidence: ["fill in the yellow sheet"]}
- {kind: how, question: "Why aren't inhalers locked away with the other medicines?", answer: "so that a child can reach one in seconds during an attack", evidence: ["reach one in seconds"]}
- {kind: list, question: "What does my child need for PE?", answer: ["black shorts", "a T-shirt in the house colour", "plimsolls or trainers"], evidence: ["black shorts", "T-shirt in the house colour", "plimsolls or trainers"]}
- {kind: list, question: "What do I have to send in with prescribed antibiotics?", answer: ["the original pharmacy label", "a completed green form", "a measuring spoon or syringe"], evidence: ["the original pharmacy label", "a completed green form", "measuring spoon or syringe"]}
- {kind: list, question: "Which things shouldn't children bring to school?", answer: ["Smart watches", "Trading cards", "Hoop earrings", "Glass bottles"], evidence: ["Smart watches", "Trading cards", "Hoop earrings", "Glass bottles"]}
- {kind: like, question: "When does Early Birds start?", answer: "7.40", evidence: ["our breakfast provision, starts at 7.40"]}
- {kind: like, question: "What do you charge for Early Birds Plus?", answer: "£5.25 a morning", evidence: ["Early Birds Plus starts at 7.10"]}
- {kind: yesno, question: "Is a jumper without the school logo OK?", answer: "yes", evidence: ["the crest is not compulsory"]}
- {kind: yesno, question: "We've started treating her nits. Can she still come in?", answer: "yes", evidence: ["keep a child off for head lice"]}
- {kind: yesno, question: "Can my ex and I book separate consultation slots?", answer: "yes", evidence: ["Parents who live apart can each"]}
- {kind: yesno, question: "can I spread the cost of the year 6 residential", answer: "yes", evidence: ["paid for in five instalments"]}
- {kind: yesno, question: "Can my son wear his smart watch to school?", answer: "no", evidence: ["Smart watches"]}
- {kind: yesno, question: "Will the school approve a week's skiing during term?", answer: "no", evidence: ["Family holidays will not be authorised"]}
- {kind: yesno, question: "Do we pay anything for an overdue library book?", answer: "no", evidence: ["no fines for bringing one back late"]}
- {kind: yesno, question: "Do the juniors come out at 3.00?", answer: "no", evidence: ["and juniors at 3.20"]}
- {kind: silent, question: "Is the meat in school dinners halal?", answer: ""}
- {kind: silent, question: "Is there a sibling discount for Early Birds?", answer: ""}
- {kind: silent, question: "do children have to audition for choir", answer: ""}
- {kind: silent, question: "Does Pellow Outfitters deliver?", answer: ""}
- {kind: unanswerable, question: "How much is a jumper with the crest?", answer: ""}
- {kind: unanswerable, question: "Who is the chair of governors?", answer: ""}
- {kind: unanswerable, question: "Where does Year 3 go on their visit?", answer: ""}
- {kind: unanswerable, question: "What time does chess club finish?", answer: ""}
