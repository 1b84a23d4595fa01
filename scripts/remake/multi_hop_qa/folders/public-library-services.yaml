files:
  joining.md: |
    # Joining Aldermere Libraries

    ## Who can join

    Membership is free to anyone who lives, works or studies in the district. There is no minimum age, although a parent or carer signs for children under 14. You do not need a fixed address: a letter from a hostel or day centre will do. Holidaymakers can have a visitor card, valid for three months, for a deposit of £15.

    Fill in the [joining form](https://libraries.aldermere.example/join), then call at any branch with one of these:

    - a driving licence
    - a recent council tax bill
    - a tenancy agreement

    ## Your card

    Cards expire after three years without use. Tell us quickly if yours goes astray, because you remain responsible for anything borrowed on it until then. A replacement is £2.40. To reset a forgotten PIN, choose Trouble Signing In on the catalogue page and follow the link we send you.

    ## Branches

    Marsh Green is our largest branch, and closes at 7 pm on weekdays. It has the only car park, with 22 spaces, and the only cafe.

    Marsh Green East, inside the health centre, closes at 4.30 pm on weekdays. It is about a mile from its namesake, so do check which one you have picked for collection.

    Only the Corn Exchange branch opens on Sundays. All our buildings are shut on bank holidays.
  borrowing.md: |
    # Borrowing

    ## Loans

    Adults may have up to 18 items out at once, and children up to 12. Most things can be renewed four times, provided that nobody else is waiting. You can return books to any branch, not just the one they came from. When we are closed, use the metal hatch in the wall of the Corn Exchange.

    | Item | Loan period | Charge |
    |---|---|---|
    | Books | 21 days | Nothing to pay |
    | DVDs | 7 nights | £1.60 each |
    | Language courses | 9 weeks | £3.10 each |
    | Orchestral scores | One school term | £17 per set |

    ## Late and lost items

    We abolished overdue fines in 2022, as they were keeping away the families who needed us most. We still send reminders. Once something is six weeks late we treat it as lost and bill you for a new copy, and your account is frozen if you owe more than £25. Picture books damaged by under-fives are never charged for. Please don't mend torn pages yourself, since sticky tape does more harm than the tear.

    ## Reservations

    Reserving something from our own stock is free, and we hold it on the shelf for eight days. Titles we do not own can be fetched from elsewhere in the country for £6.50 each. This is arranged by the Requests Team and usually takes about a month. You can also suggest a purchase by writing to [stock@aldermere.example](mailto:stock@aldermere.example).

    ## E-books

    Download the [Pagewell app](https://libraries.aldermere.example/pagewell) and sign in with your card number. You can have six titles at a time, and they return themselves. Popular ones have queues because publishers license each copy to one reader at a time.
  computers-and-rooms.md: |
    # Computers, printing and rooms

    ## Getting online

    Members have two hours a day on our computers, and guests have 30 minutes. The wireless network is called AlderFree and needs no password. Everything you save is wiped when you log off, so bring a memory stick. If you are new to all this, volunteers offer patient one-to-one help on Tuesday mornings.

    ## Printing

    Black and white pages are 15p and colour pages are 55p. Scanning is free. To print from your phone, send the document to [print@aldermere.example](mailto:print@aldermere.example) and type the code you receive into the kiosk. Jobs that nobody collects are deleted after 24 hours.

    ## Rooms for hire

    | Room | Capacity | Hourly rate |
    |---|---|---|
    | Weavers Room | 10 people | £8.50 |
    | Lantern Hall | 70 people | £29.00 |
    | Garden Studio | 24 people | £13.50 |

    Bookings are taken by Perpetua Lindo, up to six months ahead. Registered charities pay half. We refund in full if you cancel with at least five days' notice. Please put the chairs back as you found them.
  house-rules.md: |
    # Sharing the library

    We are not a silent library, and ordinary conversation is welcome. If you need real peace, try the top floor of the Corn Exchange. Drinks with lids are fine, but hot food is not allowed. You may charge your own devices at any free socket. Children under eight must have an adult with them, since staff cannot supervise them.

    People who threaten staff or other readers can be excluded for up to twelve months. To appeal, write to the Head of Libraries within 14 days, explaining why you think the decision was wrong. The full [byelaws](https://libraries.aldermere.example/byelaws) are displayed in each entrance.

    ## Donations

    We are grateful for clean paperbacks published in the last five years, at most two bags per visit. Whatever we cannot use goes into the Friends' sale each May. Do hand your bags to a member of staff, as anything left on the doorstep tends to be rained on. We cannot give books back once they have been sorted.

    ### Please don't bring us

    - Encyclopaedias
    - Video cassettes
    - School textbooks
    - Back issues of magazines
  services.md: |
    # More than books

    ## At home

    If illness, disability or caring duties keep you indoors, a volunteer will bring a bag of books every four weeks. There is no fee and we don't ask for a doctor's letter. The rounds are organised by Callum Ashgrove, who will chat with you first about what you enjoy.

    ## For children

    Rhyme Time, for babies and toddlers, is on Fridays at 10.15. There's no need to book. Code Club, for ages nine to thirteen, meets on Saturdays at 2 pm and does have a waiting list. Older readers swap recommendations in #teen-reads on our moderated chat server.

    ## Local studies

    Our collection is housed in the basement of the Corn Exchange, and none of it may be taken home. Staff will research a question for you for £19 per half hour. Among other things, we hold:

    - parish registers from 1604
    - the Aldermere Courier on microfilm
    - tithe maps of every village

    ## Getting in touch

    Perpetua Lindo, facilities officer, is at [spaces@aldermere.example](mailto:spaces@aldermere.example). She works mornings only.

    Callum Ashgrove, outreach librarian, is on 01632 960255. He is often out in the van, so do leave a message.

    The Requests Team answers the telephone on Mondays and Thursdays. For anything else, ask at any desk or use the [contact page](https://libraries.aldermere.example/contact), and we will reply within three working days.
questions:
- {kind: direct, question: "How many items can adults have out at once?", answer: "up to 18 items", evidence: ["Adults may have up to 18 items"]}
- {kind: direct, question: "When is Rhyme Time?", answer: "Fridays at 10.15", evidence: ["Rhyme Time, for babies and toddlers"]}
- {kind: direct, question: "colour printing price", answer: "55p", evidence: ["colour pages are 55p"]}
- {kind: direct, question: "What is the deposit for a visitor card?", answer: "£15", evidence: ["Holidaymakers can have a visitor card"]}
- {kind: paraphrase, question: "I've lost my library ticket. What does a new one cost?", answer: "£2.40", evidence: ["A replacement is £2.40"]}
- {kind: paraphrase, question: "how often can I extend a loan", answer: "four times, provided that nobody else is waiting", evidence: ["Most things can be renewed four times"]}
- {kind: paraphrase, question: "Where can I drop books off after hours?", answer: "the metal hatch in the wall of the Corn Exchange", evidence: ["use the metal hatch in the wall"]}
- {kind: paraphrase, question: "What level of debt stops me borrowing?", answer: "more than £25", evidence: ["your account is frozen if you owe"]}
- {kind: paraphrase, question: "interlibrary loan fee", answer: "£6.50 each", evidence: ["fetched from elsewhere in the country"]}
- {kind: paraphrase, question: "I've got exams coming. Where's a quiet spot to revise?", answer: "the top floor of the Corn Exchange", evidence: ["If you need real peace"]}
- {kind: paraphrase, question: "What's the longest ban for abusive behaviour?", answer: "up to twelve months", evidence: ["People who threaten staff or other readers"]}
- {kind: paraphrase, question: "My mum is housebound. How frequently would she get a delivery?", answer: "every four weeks", evidence: ["a volunteer will bring a bag"]}
- {kind: paraphrase, question: "What's the wifi name?", answer: "AlderFree", evidence: ["The wireless network is called"]}
- {kind: chain, question: "What e-mail address do I use to book a room?", answer: "spaces@aldermere.example", evidence: ["Bookings are taken by Perpetua Lindo", "Perpetua Lindo, facilities officer"]}
- {kind: chain, question: "What's the phone number of the person who organises home deliveries?", answer: "01632 960255", evidence: ["The rounds are organised by Callum Ashgrove", "Callum Ashgrove, outreach librarian"]}
- {kind: chain, question: "Which days can I ring the people who get titles the library doesn't own?", answer: "Mondays and Thursdays", evidence: ["This is arranged by the Requests Team", "The Requests Team answers the telephone"]}
- {kind: table, question: "How long can I keep a language course?", answer: "9 weeks", evidence: ["Language courses"]}
- {kind: table, question: "Which room holds 70 people?", answer: "Lantern Hall", evidence: ["Lantern Hall"]}
- {kind: table, question: "garden studio hourly rate", answer: "£13.50", evidence: ["Garden Studio"]}
- {kind: how, question: "Why did the library stop charging late fees?", answer: "they were keeping away the families who needed us most", evidence: ["We abolished overdue fines in 2022"]}
- {kind: how, question: "How do I print something that's on my mobile?", answer: "send the document to print@aldermere.example and type the code you receive into the kiosk", evidence: ["To print from your phone"]}
- {kind: how, question: "Why do I have to wait for an e-book?", answer: "because publishers license each copy to one reader at a time", evidence: ["Popular ones have queues because"]}
- {kind: how, question: "how can I challenge being excluded", answer: "write to the Head of Libraries within 14 days, explaining why you think the decision was wrong", evidence: ["write to the Head of Libraries"]}
- {kind: list, question: "What ID is accepted for joining?", answer: ["a driving licence", "a recent council tax bill", "a tenancy agreement"], evidence: ["a driving licence", "a recent council tax bill", "a tenancy agreement"]}
- {kind: list, question: "Which donations does the library not want?", answer: ["Encyclopaedias", "Video cassettes", "School textbooks", "Back issues of magazines"], evidence: ["Encyclopaedias", "Video cassettes", "School textbooks", "Back issues of magazines"]}
- {kind: list, question: "What's in the local studies collection?", answer: ["parish registers from 1604", "the Aldermere Courier on microfilm", "tithe maps of every village"], evidence: ["parish registers from 1604", "the Aldermere Courier on microfilm", "tithe maps of every village"]}
- {kind: like, question: "When does Marsh Green close on weekdays?", answer: "7 pm", evidence: ["Marsh Green is our largest branch"]}
- {kind: like, question: "When does Marsh Green East close on weekdays?", answer: "4.30 pm", evidence: ["Marsh Green East, inside the health centre"]}
- {kind: yesno, question: "Can I become a member if I'm homeless?", answer: "yes", evidence: ["You do not need a fixed address"]}
- {kind: yesno, question: "Is it all right to hand a book back at a different library in the district?", answer: "yes", evidence: ["You can return books to any branch"]}
- {kind: yesno, question: "can I plug my laptop in", answer: "yes", evidence: ["You may charge your own devices"]}
- {kind: yesno, question: "Can we just turn up to Rhyme Time?", answer: "yes", evidence: ["There's no need to book"]}
- {kind: yesno, question: "My two-year-old ripped a picture book. Will I have to pay?", answer: "no", evidence: ["damaged by under-fives are never charged"]}
- {kind: yesno, question: "Would you take my old encyclopaedias?", answer: "no", evidence: ["Encyclopaedias"]}
- {kind: yesno, question: "Is Marsh Green open on a Sunday?", answer: "no", evidence: ["Only the Corn Exchange branch opens"]}
- {kind: yesno, question: "Will my files still be on the library PC tomorrow?", answer: "no", evidence: ["Everything you save is wiped"]}
- {kind: silent, question: "Does Lantern Hall have a projector?", answer: ""}
- {kind: silent, question: "Does the Pagewell app have audiobooks?", answer: ""}
- {kind: silent, question: "is the Marsh Green car park free", answer: ""}
- {kind: silent, question: "Can I photograph the parish registers?", answer: ""}
- {kind: unanswerable, question: "What time does the Corn Exchange branch open on Sundays?", answer: ""}
- {kind: unanswerable, question: "How much is laminating?", answer: ""}
- {kind: unanswerable, question: "Who runs Code Club?", answer: ""}
- {kind: unanswerable, question: "What's the name of the Head of Libraries?", answer: ""}
