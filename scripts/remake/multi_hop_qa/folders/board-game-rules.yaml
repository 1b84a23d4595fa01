files:
  setup.md: |
    # Lantern Coast: before you sail

    Welcome, captain! Lantern Coast is a game of smuggling and shaky alliances for two to five players aged ten and up. Allow about 75 minutes, and rather more on your first voyage, when somebody will insist on reading every card aloud.

    ## Setting up

    Lay the board in the middle of the table, using the side with the frozen bay if there are only two of you. Shuffle the Rumour deck and turn four cards face up to form the tavern. The Customs Cutter begins at Gull Rock, and the tide marker on Low. Whoever most recently travelled by boat takes the first turn.

    Each player receives:

    - one Sloop
    - seven silver coins
    - three lantern tokens
    - a secret Patron card

    To make up for going late, the fourth and fifth players each take one free crate of tea. Keep your coins behind your screen. Cargo, on the other hand, must stay where everyone can see it.
  playing.md: |
    # Playing the game

    ## Your turn

    Spend up to three actions, in any order, repeating them if you like. Unused actions are lost and cannot be saved for later. You may hold no more than six cards when your turn ends, and any excess goes to the discard pile.

    ### Sailing

    Move your ship as far as its speed allows. You may pass through a rival's space, though you may not stop there. Reefs can be crossed only at High tide. A ship that enters the whirlpool is placed at once in Widow's Cove, with its cargo intact.

    ### Trading

    Buy or sell at any port, at the prices below. Deals between players are allowed at any time, even when it is not your turn, but promises about the future are not binding.

    | Goods | Buy | Sell | Home port |
    |---|---|---|---|
    | Tea | 1 | 3 | Saltby |
    | Lace | 2 | 5 | Merrow Quay |
    | Brandy | 4 | 8 | Port Sorrel |
    | Spice | 6 | 11 | Far Tolland |

    ### Lighting a beacon

    To claim a headland, anchor beside it, discard two cards of the same colour and place one of your lanterns there. A lit beacon earns you one coin whenever another captain sails past. Once placed, a lantern never comes back.

    ## Inspections

    After everyone has had a turn, the poorest player moves the Cutter up to four spaces. Any captain next to it rolls the black die and is caught on a 1 or 2. If caught, you surrender your most valuable crate. You can avoid the roll altogether by paying a bribe of three coins before the die is picked up.

    ## You may never

    - Attack a ship in harbour
    - Look through the discard pile
    - Borrow from the bank
  ships-and-scoring.md: |
    # Ships, crew and scoring

    ## Bigger ships

    Upgrades are bought at the shipyard, and your old hull goes back in the box. The Brig holds five crates and has a speed of three. The Brigantine holds four crates and has a speed of five, which in our experience starts more arguments than any other rule. Either costs twelve coins.

    ## Crew

    | Crew member | Wage | Ability |
    |---|---|---|
    | Pilot | 2 coins | Ignores fog |
    | Forger | 4 coins | Rerolls the black die |
    | Cook | 1 coin | Draws an extra Rumour |
    | Bosun | 3 coins | Repairs storm damage |

    ## The end

    The game finishes at the close of the round in which the ninth beacon is lit. Then add up your points from:

    1. beacons, at four points each
    2. completed Patron goals
    3. every full set of five coins

    Unsold crates are worth nothing. If scores are level, victory goes to the captain with the fewest crew. The player with the longest unbroken chain of beacons also takes the Admiral's Hat.

    ## Playing alone

    In the solo game you race against Black Meg, who is run by a small deck of her own. She pays for nothing and is never inspected. For a gentler evening, remove the two cards marked with a skull from her deck.
  errata.md: |
    # Errata and clarifications

    These corrections apply to the first printing, which you can recognise by the green anchor on the bottom of the box. The second printing has a red one and already includes them all. Where a card and the rulebook disagree, follow the card.

    ## Misprints

    The False Colours card shows a cost of 2, but it should be 5 coins. On the board, a dotted route is missing between Saltby and Gull Rock, and you are welcome to draw it in. The Admiral's Hat is worth six points, whatever the player aid may tell you. In the French edition, the words for port and starboard were swapped on page 9, for which we can only apologise.

    ## Changes

    The Dowager has been withdrawn from tournament play, because her owner could win by the fourth round without ever leaving port. She is still fine at home if everybody agrees. Black Meg now starts with ten coins instead of fifteen, as hardly anyone was beating her.

    When the Rumour deck runs out, shuffle the discards to make a new one and advance the tide one step. This sentence was dropped from the rulebook by mistake. Coins are not meant to be limited, so use buttons if the bank is empty.
  support.md: |
    # From the publisher

    Lantern Coast was designed by Orla Whitcombe and illustrated by Jun Takeda-Ross. If anything is missing from your box, send a photograph of the contents to parts@tidewrack.example within 60 days of purchase. We don't need a receipt. A pack of corrected cards is free apart from 2 euros for postage.

    The first expansion, Northern Ice, adds a sixth player and is due in October. It is not playable without the base game. The shipyard, which several of you have failed to find, is on Cinder Island, half hidden by the compass rose.

    ## Running an event

    Shops and clubs can ask for an organiser's kit, which contains score pads, a poster and a metal first-player token for the winner. Give us six weeks' notice, or eight if you are overseas. We suggest tables of four and three qualifying heats, with the clock stopped at two hours. The judge's ruling stands on the day, even if we later say something different.

    Home-made maps and variants are a delight to us, and you may share them as long as no money changes hands. Please put "unofficial" somewhere on the front.
questions:
- {kind: direct, question: "Where does the Customs Cutter begin?", answer: "at Gull Rock", evidence: ["The Customs Cutter begins at"]}
- {kind: direct, question: "When can reefs be crossed?", answer: "only at High tide", evidence: ["Reefs can be crossed only"]}
- {kind: direct, question: "Who illustrated Lantern Coast?", answer: "Jun Takeda-Ross", evidence: ["illustrated by Jun Takeda-Ross"]}
- {kind: direct, question: "False Colours correct cost", answer: "5 coins", evidence: ["it should be 5 coins"]}
- {kind: paraphrase, question: "How long does a session last?", answer: "about 75 minutes", evidence: ["Allow about 75 minutes"]}
- {kind: paraphrase, question: "who starts", answer: "Whoever most recently travelled by boat", evidence: ["most recently travelled by boat"]}
- {kind: paraphrase, question: "What's the hand limit?", answer: "no more than six cards", evidence: ["hold no more than six cards"]}
- {kind: paraphrase, question: "What is the penalty for failing a customs check?", answer: "you surrender your most valuable crate", evidence: ["surrender your most valuable crate"]}
- {kind: paraphrase, question: "We ended in a tie. Who wins?", answer: "the captain with the fewest crew", evidence: ["If scores are level"]}
- {kind: paraphrase, question: "When do we stop playing?", answer: "at the close of the round in which the ninth beacon is lit", evidence: ["The game finishes at the close"]}
- {kind: paraphrase, question: "Who controls the customs boat?", answer: "the poorest player", evidence: ["the poorest player moves the Cutter"]}
- {kind: paraphrase, question: "what income do I get from a lighthouse I own", answer: "one coin whenever another captain sails past", evidence: ["A lit beacon earns you"]}
- {kind: paraphrase, question: "When does the add-on come out?", answer: "in October", evidence: ["is due in October"]}
- {kind: chain, question: "How many points do I get for the longest chain of beacons?", answer: "six points", evidence: ["longest unbroken chain of beacons", "Hat is worth six points"]}
- {kind: chain, question: "Which island do I sail to for a ship upgrade?", answer: "Cinder Island", evidence: ["Upgrades are bought at the shipyard", "is on Cinder Island"]}
- {kind: chain, question: "How much money does the solo opponent begin with?", answer: "ten coins", evidence: ["you race against Black Meg", "now starts with ten coins"]}
- {kind: table, question: "What does brandy sell for?", answer: "8", evidence: ["Port Sorrel"]}
- {kind: table, question: "Which crew member lets me ignore fog?", answer: "Pilot", evidence: ["Ignores fog"]}
- {kind: table, question: "home port of lace", answer: "Merrow Quay", evidence: ["Merrow Quay"]}
- {kind: how, question: "How do I light a beacon?", answer: "anchor beside it, discard two cards of the same colour and place one of your lanterns there", evidence: ["To claim a headland"]}
- {kind: how, question: "How can I get out of an inspection?", answer: "by paying a bribe of three coins before the die is picked up", evidence: ["You can avoid the roll altogether"]}
- {kind: how, question: "Why is the Dowager banned in competitions?", answer: "her owner could win by the fourth round without ever leaving port", evidence: ["withdrawn from tournament play"]}
- {kind: how, question: "How do I make solo mode easier?", answer: "remove the two cards marked with a skull from her deck", evidence: ["For a gentler evening"]}
- {kind: list, question: "What do I start the game with?", answer: ["one Sloop", "seven silver coins", "three lantern tokens", "a secret Patron card"], evidence: ["one Sloop", "seven silver coins", "three lantern tokens", "a secret Patron card"]}
- {kind: list, question: "What counts in final scoring?", answer: ["beacons, at four points each", "completed Patron goals", "every full set of five coins"], evidence: ["at four points each", "completed Patron goals", "every full set of five coins"]}
- {kind: list, question: "Which crew can I hire?", answer: ["Pilot", "Forger", "Cook", "Bosun"], evidence: ["Ignores fog", "Rerolls the black die", "Draws an extra Rumour", "Repairs storm damage"]}
- {kind: like, question: "How much cargo fits in the Brig?", answer: "five crates", evidence: ["The Brig holds five crates"]}
- {kind: like, question: "How much cargo fits in the Brigantine?", answer: "four crates", evidence: ["The Brigantine holds four crates"]}
- {kind: yesno, question: "Can I do the same action twice in a turn?", answer: "yes", evidence: ["repeating them if you like"]}
- {kind: yesno, question: "Am I allowed to sail through an opponent's ship?", answer: "yes", evidence: ["pass through a rival's space"]}
- {kind: yesno, question: "can I trade with someone during another person's go", answer: "yes", evidence: ["even when it is not your turn"]}
- {kind: yesno, question: "Can I get missing pieces replaced without proof of purchase?", answer: "yes", evidence: ["We don't need a receipt"]}
- {kind: yesno, question: "May I take a loan from the bank?", answer: "no", evidence: ["Borrow from the bank"]}
- {kind: yesno, question: "Do leftover goods score at the end?", answer: "no", evidence: ["Unsold crates are worth nothing"]}
- {kind: yesno, question: "Is Northern Ice a standalone game?", answer: "no", evidence: ["not playable without the base game"]}
- {kind: yesno, question: "Can I hide my cargo behind my screen?", answer: "no", evidence: ["must stay where everyone can see it"]}
- {kind: silent, question: "Can I dismiss a crew member once hired?", answer: ""}
- {kind: silent, question: "Do sleeved cards fit in the box?", answer: ""}
- {kind: silent, question: "is there a German edition", answer: ""}
- {kind: silent, question: "Does Northern Ice come with new Patrons?", answer: ""}
- {kind: unanswerable, question: "What is the Sloop's speed?", answer: ""}
- {kind: unanswerable, question: "How many cards are in the Rumour deck?", answer: ""}
- {kind: unanswerable, question: "How much will Northern Ice cost?", answer: ""}
- {kind: unanswerable, question: "Who translated the French edition?", answer: ""}
