files:
  house.md: |
    # House

    ## Water

    Stopcock behind the kickboard left of the dishwasher, NOT under the sink (that red tap only does the garden hose). Stiff, quarter turn at a time. Meter is out in the pavement by no. 14's gate. Read it 3 Feb, 1,208, bill said 1,260 so rang them.

    ## Boiler

    Fitted Oct 2019, guarantee 10 yrs as long as it gets a yearly service. Needle should sit at 1.2 to 1.5 bar when cold. If it shows F22, open both grey valves underneath until the needle reaches the green, then shut them tight. Last serviced by Col Brannock, 11 Sept. He reckons the banging is just a loose pipe clip under the landing, nothing dangerous.

    ## Bins

    Black goes out Tuesdays, fortnightly. Blue the Tuesday in between. Garden one is Fridays, March to November only, £48 a year and they won't empty it without the sticker.

    ### They won't take in the blue one

    - pizza boxes
    - polystyrene
    - drinking glasses
    - shredded paper

    ## Paint

    | Room | Colour | Finish | Left over |
    |---|---|---|---|
    | Hall | Wet Pebble | matt | half a tin |
    | Kitchen | Oat Milk | eggshell | none |
    | Tilly's room | Duck Pond | silk | 2 litres |
    | Bathroom | Sea Fret | satin | a jam jar |

    Tins are in the cellar now. Moved them in from the shed because frost turned the last lot to cottage cheese. Spare front door key is with Mrs Okoro at no. 9, shed key on the hook by the fuse box.
  car.md: |
    # Car

    Grey estate, bought secondhand June 2021 for £8,400, 52k on the clock then. Diesel!! (Sam, if you're reading this.) MOT runs out 17 May, tax 1 July. Goes to Hartop Motors for everything except tyres.

    ## Tyres

    Fronts 33 psi, rears 31, or 38 all round with the roof box on. No spare wheel, just a can of foam under the boot floor. Locking nut thing lives in the glovebox in a sock. Rears were down to 3 mm at Easter, so swap before winter.

    ## Insurance

    Renews 22 Aug, £412 last time after haggling (they opened at £530). Excess £250, but only £75 for glass. Sam is on it as a named driver, Dad isn't. Covers commuting and up to 60 days abroad per year. Breakdown is separate, comes free with the bank account, doesn't include home start.

    ## Quirks

    Orange coil light comes on after too many school runs. To clear it, drive twenty minutes on the bypass in fourth gear. Back left window sticks, leave it shut. Radio wants a code whenever the battery's been off, and that's pencilled inside the handbook cover.
  family.md: |
    # Family

    ## Tilly

    Year 4, teacher Mr Vasey. Gates shut 8.50, pick-up 3.20. Swimming Wednesdays, recorder Mondays (sorry, neighbours). Shoes 2F as of January. Fine with eggs now, outgrew it, but still reacts to cashews and pistachios. After-school club charges £1 a minute once it's past six.

    ### Pack for the residential

    - sleeping bag
    - wellies
    - two towels
    - a named torch

    No phones allowed, no sweets. Balance of £95 due by 28 April, deposit already gone. Coach back Friday about 4.

    ## Mum and Dad

    Mum 70 on 6 Nov, wants lunch out and absolutely no surprise party. Dad's birthday 19 Jan. Anniversary 2 June. Their cleaner comes Thursdays, cash. Don't ring between two and four, Dad naps and then denies it.

    Power of attorney forms are signed, originals held by Petra Lund. Copies in my green box file. Still haven't talked to them about the stairs.

    ## Cat

    Biscuit, 12, chipped. Kidney food only, 55 g a day split in two. Jabs every October. When we're away Joss from over the road feeds him, a fiver a visit. Won't take tablets whole so crush them into a spoonful of tuna water and walk off.
  health.md: |
    # Health

    ## Me

    Thyroid pill 75 mcg, up from 50 since March. First thing, at least half an hour before coffee. Iron at bedtime, since it stops the thyroid one absorbing if they're taken together. Bloods every six months, no need to fast. Penicillin gives me a rash, say so every time.

    Repeats go through the surgery app, allow three working days. Same-day appointments only by phone at 8 sharp. Dr Amory is the good one, in Mon and Thurs.

    ## Knee

    Left one, twisted it on the ice in December. Scan showed no tear. Physio says cycling is fine, no running until July. Daily, supposedly:

    1. wall sits
    2. step-downs
    3. calf raises

    Ice ten minutes after if it puffs up. Work scheme pays for eight sessions, used five so far.

    ## Teeth and eyes

    Dentist 14 Oct, all three of us in a row. They charge £30 for cancelling with under two days' notice. Crown top right needs watching. Eye test every two years, last one Feb, reading glasses +1.25 and I don't want to talk about it.
  numbers.md: |
    # People and bills

    ## Who to ring

    Col Brannock does gas and heating, £85 call-out, text him as he never picks up. Des Brannock (his cousin) is the roofer, £60 call-out, cash or transfer. Did the chimney flashing in 2022 and it's been dry since.

    Hartop Motors is on Tannery Lane, behind the carpet place. Shut Saturdays. They'll lend a courtesy car if asked a week ahead. Petra Lund, solicitor, has her office above the bakery in Market Row. Did our wills too.

    ## Direct debits

    | What | Monthly | Goes out |
    |---|---|---|
    | Mortgage | £914 | 1st |
    | Council tax | £167 | 5th |
    | Gas and electric | £138 | 12th |
    | Broadband | £29 | 20th |

    Mortgage fix ends next February, start looking in August. Can overpay 10% a year without penalty. Binned the gym in April, went twice. Broadband is out of contract so could leave any time, just can't face the phone call.

    ## Still to sort

    Passports: mine good until 2029, Sam's expires in December, Tilly's the spring after. Photo booth at the station is broken, use the chemist. Freezer guarantee ends 9 Sept and the door seal is already going, so chase that first. Window cleaner is owed for two visits, £14 each, he put a card through. Ladder is still at Sam's brother's, since the summer before last. Smoke alarm on the landing chirps when it's cold, new battery didn't help, probably wants replacing. Tip needs a slot booking now, and proof of address at the gate. Old cot and the dead printer can go in the same run.
questions:
- {kind: direct, question: "When does the MOT run out?", answer: "17 May", evidence: ["MOT runs out 17 May"]}
- {kind: direct, question: "stopcock location", answer: "behind the kickboard left of the dishwasher", evidence: ["Stopcock behind the kickboard"]}
- {kind: direct, question: "Who has the spare front door key?", answer: "Mrs Okoro at no. 9", evidence: ["Spare front door key is with"]}
- {kind: direct, question: "When is the balance for Tilly's residential due?", answer: "by 28 April", evidence: ["due by 28 April"]}
- {kind: paraphrase, question: "What did I pay for the car?", answer: "£8,400", evidence: ["bought secondhand June 2021"]}
- {kind: paraphrase, question: "A stone cracked my windscreen. How much of the claim do I pay myself?", answer: "£75", evidence: ["only £75 for glass"]}
- {kind: paraphrase, question: "which nuts is my daughter allergic to", answer: "cashews and pistachios", evidence: ["still reacts to cashews"]}
- {kind: paraphrase, question: "What's the normal pressure for the heating system?", answer: "1.2 to 1.5 bar when cold", evidence: ["Needle should sit at"]}
- {kind: paraphrase, question: "Who looks after the cat during our holidays?", answer: "Joss from over the road", evidence: ["Joss from over the road feeds him"]}
- {kind: paraphrase, question: "Which antibiotic should I avoid?", answer: "Penicillin", evidence: ["Penicillin gives me a rash"]}
- {kind: paraphrase, question: "how long does a prescription refill take", answer: "three working days", evidence: ["allow three working days"]}
- {kind: paraphrase, question: "What's the fine for collecting Tilly late in the evening?", answer: "£1 a minute once it's past six", evidence: ["club charges £1 a minute"]}
- {kind: paraphrase, question: "When is a bad time to phone my parents?", answer: "between two and four", evidence: ["Don't ring between two and four"]}
- {kind: chain, question: "What street is the garage I take the car to on?", answer: "Tannery Lane", evidence: ["Goes to Hartop Motors for everything", "is on Tannery Lane"]}
- {kind: chain, question: "Where is the office of the person holding the original power of attorney forms?", answer: "above the bakery in Market Row", evidence: ["originals held by Petra Lund", "her office above the bakery"]}
- {kind: chain, question: "What's the best way to reach the man who last serviced the boiler?", answer: "text him", evidence: ["Last serviced by Col Brannock", "text him as he never picks up"]}
- {kind: table, question: "kitchen paint colour", answer: "Oat Milk", evidence: ["Oat Milk"]}
- {kind: table, question: "Which direct debit goes out on the 12th?", answer: "Gas and electric", evidence: ["Gas and electric"]}
- {kind: table, question: "How much is council tax each month?", answer: "£167", evidence: ["£167"]}
- {kind: how, question: "The boiler is showing F22. How do I fix it?", answer: "open both grey valves underneath until the needle reaches the green, then shut them tight", evidence: ["open both grey valves underneath"]}
- {kind: how, question: "Why did I stop keeping paint in the shed?", answer: "because frost turned the last lot to cottage cheese", evidence: ["frost turned the last lot"]}
- {kind: how, question: "how do I get medicine into the cat", answer: "crush them into a spoonful of tuna water and walk off", evidence: ["crush them into a spoonful"]}
- {kind: how, question: "Why do I take my iron at night?", answer: "it stops the thyroid one absorbing if they're taken together", evidence: ["stops the thyroid one absorbing"]}
- {kind: list, question: "What does Tilly need to bring on the residential trip?", answer: ["sleeping bag", "wellies", "two towels", "a named torch"], evidence: ["sleeping bag", "wellies", "two towels", "a named torch"]}
- {kind: list, question: "What are my knee exercises?", answer: ["wall sits", "step-downs", "calf raises"], evidence: ["wall sits", "step-downs", "calf raises"]}
- {kind: list, question: "What has to stay out of the blue bin?", answer: ["pizza boxes", "polystyrene", "drinking glasses", "shredded paper"], evidence: ["pizza boxes", "polystyrene", "drinking glasses", "shredded paper"]}
- {kind: like, question: "What is Col Brannock's call-out fee?", answer: "£85", evidence: ["Col Brannock does gas and heating"]}
- {kind: like, question: "What does Des Brannock charge to come out?", answer: "£60", evidence: ["is the roofer, £60 call-out"]}
- {kind: yesno, question: "Is Sam insured to drive my car?", answer: "yes", evidence: ["Sam is on it as a named driver"]}
- {kind: yesno, question: "can I ride a bike with my bad knee", answer: "yes", evidence: ["Physio says cycling is fine"]}
- {kind: yesno, question: "Can Tilly eat an omelette?", answer: "yes", evidence: ["Fine with eggs now"]}
- {kind: yesno, question: "Am I allowed to eat breakfast before my blood test?", answer: "yes", evidence: ["no need to fast"]}
- {kind: yesno, question: "Can polystyrene go in the blue bin?", answer: "no", evidence: ["polystyrene"]}
- {kind: yesno, question: "Does the car take petrol?", answer: "no", evidence: ["on the clock then. Diesel"]}
- {kind: yesno, question: "Is Hartop Motors open on a Saturday?", answer: "no", evidence: ["behind the carpet place. Shut Saturdays"]}
- {kind: yesno, question: "Would Mum like a surprise do for her seventieth?", answer: "no", evidence: ["absolutely no surprise party"]}
- {kind: silent, question: "Does my car insurance cover lost keys?", answer: ""}
- {kind: silent, question: "Is Biscuit insured?", answer: ""}
- {kind: silent, question: "can Tilly take pocket money on the residential", answer: ""}
- {kind: silent, question: "Does the roofer clear gutters too?", answer: ""}
- {kind: unanswerable, question: "What colour did we paint the living room?", answer: ""}
- {kind: unanswerable, question: "How much was the deposit for the residential?", answer: ""}
- {kind: unanswerable, question: "What's my physio's name?", answer: ""}
- {kind: unanswerable, question: "mortgage interest rate", answer: ""}
