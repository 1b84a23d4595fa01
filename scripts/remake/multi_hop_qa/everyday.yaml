# Folders of everyday notes, with questions in other words than theirs. All are model-written and model-labelled.
# An empty answer means that no note of the folder has one.
- notes:
  - title: Leave
    text: Staff get 28 days off a year. Up to five unused days roll over. Requests go to your line manager.
  - title: Backups
    text: '- snapshots run nightly at 02:00

      - kept for 14 days

      - restore with `bkp restore --latest`'
  - text: Called the plumber about the leak. He can come on Thursday and thinks it will be about 120 pounds.
  - title: Lentil soup
    text: Fry an onion, add 200 g of red lentils and a litre of stock. Simmer for 25 minutes. Feeds four.
  questions:
    How much holiday do I have?: 28 days
    who approves vacation: your line manager
    How many days can be carried into next year?: five
    How long is parental leave?: ''
    What is the retention period?: 14 days
    when do backups happen: nightly at 02:00
    How do I get my data back?: bkp restore --latest
    Where are the snapshots stored?: ''
    What will the repair cost?: about 120 pounds
    When is the plumber visiting?: Thursday
    What is the plumber's name?: ''
    How long does the soup cook?: 25 minutes
    How many servings does it make?: four
    what quantity of lentils do I need: 200 g
    How many calories are in the soup?: ''
- notes:
  - title: Decisions
    text: We went with Postgres rather than Mongo, since the data is relational. Yusuf will write the migration.
  - title: Trip
    text: The flight leaves Gatwick at 7:40. We stay at Hotel Miramar, booking reference QX4471.
  - text: Requests are capped at 100 a minute for each key. Beyond that the server replies with status 429.
  - title: Biscuit
    text: The vet says Biscuit is allergic to chicken. Give her one tablet with breakfast. Next check-up is 9 June.
  questions:
    Which database did we choose?: Postgres
    Why didn't we pick Mongo?: the data is relational
    Who is doing the migration?: Yusuf
    When is the migration due?: ''
    Which airport do we depart from?: Gatwick
    what's the confirmation number: QX4471
    Where are we sleeping?: Hotel Miramar
    Which airline are we flying with?: ''
    What is the rate limit?: 100 a minute
    What error do I get if I send too many?: '429'
    What is the largest upload size?: ''
    What can't Biscuit eat?: chicken
    When is the next appointment?: 9 June
    What is the dose?: one tablet
    How old is Biscuit?: ''
- notes:
  - title: Lease
    text: The tenant pays 950 euros on the first of each month. Either side may end the lease with three months' notice.
  - title: Experiment 4
    text: Accuracy rose to 91% once we halved the learning rate. Training took six hours on one GPU.
  - title: Getting in
    text: The building opens at 8. After hours, use the side entrance. Reception hands out visitor badges.
  - text: Sales fell in the third quarter, mostly because our largest customer, Norvik, moved to a rival.
  questions:
    How much is the rent?: 950 euros
    How early must I tell them that I am moving out?: three months
    How big is the deposit?: ''
    What improved the results?: halved the learning rate
    How long did the run take?: six hours
    What score did we reach?: 91%
    What batch size did we use?: ''
    How do I get in at night?: the side entrance
    Where can guests get a pass?: Reception
    Where can I park?: ''
    Which client did we lose?: Norvik
    When did revenue drop?: the third quarter
    Who is our second largest customer?: ''
- notes:
  - title: Services
    text: Checkout is owned by the Payments team. Search is owned by Discovery. Both deploy from the main branch.
  - title: Payments team
    text: Led by Noor Haddad. Stand-up is at 9:30. Pager rota changes on Mondays.
  - title: Discovery team
    text: Led by Piotr Zając. They sit on the fourth floor, next to the kitchen.
  - title: Noor Haddad
    text: Joined in 2019 from a bank. Works from Amman, and is away all of August.
  - title: Incident 212
    text: On 3 March checkout was down for 47 minutes. A certificate had expired. We now renew them automatically.
  questions:
    Who leads the team that owns checkout?: Noor Haddad
    Where does the team behind search sit?: the fourth floor
    What caused the outage?: A certificate had expired
    how long were we down in March: 47 minutes
    Where is the Payments lead based?: Amman
    Is search owned by the Payments team?: 'no'
    Where does Piotr Zając work from?: ''
    When is Discovery's stand-up?: ''
    Who owns the mobile app?: ''
    How much money did incident 212 cost?: ''
- notes:
  - text: Grandma Edith was born in Leeds in 1931. She married Walter Pryce in 1954 and they had three girls.
  - text: Walter Pryce drove trains for thirty years. He died in 2003 and is buried at St Anne's.
  - text: Mum is the middle daughter. Her older sister Joan emigrated to Perth in 1980.
  - text: The silver teapot came from Walter's mother. Joan has it now.
  questions:
    What was the job of Edith's husband?: drove trains
    When did the man Edith married die?: '2003'
    Where did the person who has the teapot move to?: Perth
    How many daughters did Edith have?: three
    Was Edith born in Leeds?: 'yes'
    Where was Walter Pryce born?: ''
    When did Edith die?: ''
    What is the youngest daughter called?: ''
- notes:
  - title: Reading group
    text: 'This week: the SparseMix paper, presented by Chen. Next week Amara takes the one on curriculum learning.'
  - title: SparseMix
    text: Routes each token to two of 64 experts. Trained on WebCorpus-2. Reports 3.1x faster inference at equal perplexity.
  - title: WebCorpus-2
    text: 800 billion tokens, crawled in 2023 and deduplicated with MinHash. Released under ODC-BY.
  - title: Cluster
    text: Jobs over 24 hours need approval from Sven. The scratch disk is wiped every 30 days.
  questions:
    What licence does SparseMix's training data have?: ODC-BY
    How big is the data set that SparseMix was trained on?: 800 billion tokens
    What speed-up does the paper that Chen presents claim?: 3.1x
    Who signs off long jobs?: Sven
    how often does scratch get cleared: every 30 days
    How many experts are there?: '64'
    Who wrote the SparseMix paper?: ''
    How many parameters does SparseMix have?: ''
    How many GPUs does the cluster have?: ''
- notes:
  - title: Boiler
    text: A Vaillant, installed in 2018 by Hartley Heating. Serviced every October. Pressure should read 1.5 bar.
  - title: Hartley Heating
    text: Phone 0161 496 0742. Ask for Dev. The call-out fee is £65.
  - title: Car
    text: The Skoda is insured with Northway. The MOT runs out on 12 May.
  - title: Northway
    text: Policy number NW-55120. The excess is £250. Renews in January.
  - title: Bins
    text: Recycling goes out on Tuesday night, garden waste every other Friday.
  questions:
    What is the phone number of the firm that put in the boiler?: 0161 496 0742
    What is the excess on the car insurance?: £250
    What make is the boiler?: Vaillant
    When do I put the recycling out?: Tuesday night
    When does the Skoda's policy renew?: January
    Is the boiler serviced in October?: 'yes'
    What is Northway's phone number?: ''
    Who insures the house?: ''
    What colour is the car?: ''
- notes:
  - text: 'Supply agreement, clause 4: Brandt GmbH delivers within 21 days of an order. Late deliveries incur a penalty
      of 2% a week.'
  - text: 'Clause 9: this agreement is governed by the law of Switzerland. Disputes go to arbitration in Zurich.'
  - text: Brandt GmbH is based in Ulm and was bought by Kessler Group in 2021. Our contact there is Ute Lang.
  - text: 'Clause 6: invoices are payable within 45 days.'
  questions:
    Who acquired our supplier?: Kessler Group
    What happens if a delivery is late?: a penalty of 2% a week
    Which country's law applies?: Switzerland
    How long do we have to pay?: 45 days
    Where is the company that Ute Lang works for?: Ulm
    When does the agreement end?: ''
    Where is Kessler Group based?: ''
    What is the minimum order?: ''
- notes:
  - title: Install
    text: Run `pip install quill`. Python 3.10 or later is required. On Windows, also install the build tools.
  - title: Configuration
    text: Settings are read from quill.toml. `workers` defaults to 4. Set QUILL_DEBUG=1 for verbose logs.
  - title: Changelog
    text: Version 2.3 added streaming exports, contributed by Lena Okafor. Version 2.2 dropped Python 3.9.
  - title: Maintainers
    text: Lena Okafor looks after the exporters. Raj Patel does the releases.
  questions:
    what python version do i need: 3.10 or later
    Where does the config live?: quill.toml
    How do I turn on debug output?: Set QUILL_DEBUG=1
    What does the person who added streaming exports maintain?: the exporters
    Which release stopped supporting Python 3.9?: '2.2'
    Does Raj Patel do the releases?: 'yes'
    What is the default timeout?: ''
    What did version 2.1 add?: ''
    How do I uninstall it?: ''
- notes:
  - title: Ward 7 handover
    text: Mr Osei in bed 3 was admitted with pneumonia and is under Dr Varga. He is on amoxicillin, 500 mg three times
      a day.
  - title: Ward 7 handover
    text: Mrs Dunn in bed 5 is recovering from a hip replacement. She may go home on Friday if the physio agrees.
  - title: Bleeps
    text: Dr Varga is on bleep 4410. The pharmacist is on 2275.
  questions:
    What is the bleep of Mr Osei's doctor?: '4410'
    Which antibiotic is the patient in bed 3 taking?: amoxicillin
    What operation did Mrs Dunn have?: a hip replacement
    When could bed 5 be discharged?: Friday
    Who is Mrs Dunn's doctor?: ''
    What medicine is Mrs Dunn on?: ''
    Who is in bed 4?: ''
- notes:
  - text: The Harbour Festival opens on 14 July with a concert by Low Orbit. Tickets are 18 euros, and children get in
      free.
  - text: Low Orbit is a jazz trio from Ghent, formed in 2015. Their drummer is Mats Devos.
  - text: The council spent 2.4 million euros on the new pier, which was designed by Studio Arne.
  - text: Studio Arne, founded in 2008, is best known for the city library.
  questions:
    Where is the band that opens the festival from?: Ghent
    What else did the pier's architects design?: the city library
    How much is a ticket?: 18 euros
    Which was founded first, Low Orbit or Studio Arne?: Studio Arne
    Do children have to pay?: 'no'
    Who plays drums at the opening concert?: Mats Devos
    When does the festival close?: ''
    Who founded Studio Arne?: ''
    Who plays the piano in Low Orbit?: ''
- notes:
  - title: Plans
    text: Starter costs $12 a month and has 5 seats. Team costs $49 a month and has 25 seats. Single sign-on comes only
      with Enterprise.
  - title: Refunds
    text: We refund in full within 30 days of purchase. Write to billing@example.com.
  - title: Customers
    text: Fenwick Labs is on the Team plan. Their account manager is Olu.
  - title: Data
    text: All data is kept in Frankfurt. Deleted projects can be recovered for 90 days.
  questions:
    How much does Fenwick Labs pay?: $49 a month
    Which plan do I need for SSO?: Enterprise
    How do I get my money back?: Write to billing@example.com
    Where are your servers?: Frankfurt
    Who looks after Fenwick Labs?: Olu
    How much does Enterprise cost?: ''
    Is there a student discount?: ''
    When did Fenwick Labs sign up?: ''
- notes:
  - title: Session 11
    text: The party reached Karsk and met the smith Oda, who sold Brin a cursed dagger. They still owe the innkeeper 40
      gold.
  - title: Oda
    text: A dwarf, secretly working for the Ash Court. Afraid of horses.
  - title: The Ash Court
    text: A guild of spies, run from the old lighthouse by a woman called Vesper.
  - title: Karsk
    text: A mining town of 3,000 people on the river Ell.
  questions:
    Who does the seller of the cursed dagger work for?: the Ash Court
    Who runs the group that Oda works for?: Vesper
    What river is the town where they met Oda on?: Ell
    How much is the debt?: 40 gold
    What is the smith scared of?: horses
    Is Oda an elf?: 'no'
    What is the innkeeper's name?: ''
    How much did the dagger cost?: ''
    Who is the mayor of Karsk?: ''
- notes:
  - text: Tomatoes went into the greenhouse on 20 April. The variety is Sungold, from Marta's seeds.
  - text: Marta has plot 14, the one with the blue shed. She is away until June.
  - text: Allotment fees are 38 pounds, due by the end of September. Bonfires are banned between April and October.
  - text: Slugs ate most of the lettuce. Copper tape did nothing, but beer traps worked.
  questions:
    Which plot belongs to the person who gave me the tomato seeds?: '14'
    What kind of tomatoes am I growing?: Sungold
    What got rid of the slugs?: beer traps
    When must I pay by?: the end of September
    Did the copper tape work?: 'no'
    Which plot is mine?: ''
    When did I sow the lettuce?: ''
- notes:
  - title: Minutes 4 Feb
    text: Agreed to move the launch to 15 April. Hana will tell the press office. Budget stays at 80k.
  - title: Minutes 11 Feb
    text: Legal raised a concern about the name Pulse, which a competitor has trademarked. Tom suggested Beacon, and everyone
      liked it.
  - title: People
    text: Hana Sato is head of marketing. Tom Ferris is a product designer, and reports to Hana.
  questions:
    When are we launching?: 15 April
    Why can't we use the name Pulse?: a competitor has trademarked
    What is the job of the person who came up with Beacon?: product designer
    Who is Tom's manager?: Hana
    What is the role of the person who will tell the press office?: head of marketing
    Who does Hana report to?: ''
    Which competitor owns the trademark?: ''
    What was decided on 18 February?: ''
