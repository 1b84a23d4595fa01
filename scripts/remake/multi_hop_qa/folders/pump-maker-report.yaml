files:
  letter.md: |
    # Velmark Pumps annual report 2024: to our shareholders

    It was a year of two unequal halves. Orders from house builders dried up in the spring, and only a strong autumn among water utilities allowed us to finish ahead. Revenue rose 6% to 842 million euros, a little short of the 860 million we had guided to. The Board proposes a dividend of 1.35 euros per share, against 1.20 last year, payable on 22 May.

    In September we bought Tessaro Controls, a maker of pressure sensors with 140 staff, for 58 million euros. The purchase was met entirely from cash, and no new shares were issued. We also took the painful decision to shut the Dunmere foundry, because its furnaces would have cost more to replace than the site could ever earn back. Of its 190 people, 112 have accepted jobs elsewhere in the Group.

    Our priorities for the coming year are few and, I hope, plain:

    1. Halving delivery times for spare parts
    2. Opening a service centre in Chile
    3. Bringing sensors to every large pump

    We expect sales to grow by 3 to 5 per cent in 2025. After eleven years I shall hand over as chief executive in October to Mirela Stanek, who now runs our largest division.

    Henrik Aldous, Chief Executive
  business.md: |
    # Review of the business

    ## Divisions

    | Division | Sales | Operating margin | Order book |
    |---|---|---|---|
    | Municipal Water | 391 million euros | 14.2% | 260 million euros |
    | Process Industry | 274 million euros | 11.8% | 145 million euros |
    | Building Services | 177 million euros | 6.1% | 38 million euros |

    Germany remains the country where we sell most, followed by Poland and Canada. No single customer accounts for more than 4% of sales. Margins in Building Services narrowed because wholesalers ran down their stocks and we cut prices to keep the lines busy.

    ## Products

    The Torrent 40, our best seller since 2016, carries a three-year warranty and is assembled at Brenholt. The Torrent 40 Eco, launched in June, carries a seven-year warranty and draws 22% less power. It is assembled at Karsova, and fits the same pipework without any adapter. Spending on research and development came to 34 million euros, and 27 patents were filed.

    One recall was necessary. Some 6,300 cellar pumps were called back in February over a cable seal that could crack in frost. Nobody was hurt, and the cost of 2.4 million euros was largely borne by the supplier.

    ## Businesses we have left

    - Garden fountain kits
    - Oil pipeline boosters
    - Marine bilge systems

    Spare parts for these ranges will stay available until 2032.
  environment.md: |
    # Environment

    ## Climate

    Emissions from our own operations and purchased energy were 61,400 tonnes of CO2 equivalent, down from 70,900. We aim to halve them by 2030, measured against 2019, and to reach net zero by 2045. We do not buy offsets. Most of this year's fall came from replacing the coke furnace at Ostrel with two electric induction units. Renewable sources supplied 72% of our electricity, including the output of the Group's only solar roof, at Karsova.

    These figures are small beside the power our pumps consume in service, which makes up 96% of the total footprint. That estimate assumes a working life of fifteen years. The first two figures above were independently checked by Lorne Assurance, but the estimate for products in use was not.

    ## Water and materials

    We drew 410,000 cubic metres of water, chiefly for testing. The test halls now collect their water in underground tanks, filter it and use it again up to forty times. Scrap makes up 83% of the iron we melt. Spent moulding sand goes to road builders rather than to landfill, and customers may return worn-out pumps of any make free of charge.

    We missed our packaging goal. Plastic foam was to have gone by December, but the paper substitute collapsed in humid shipping containers. The new deadline is mid-2026. One penalty was imposed during the year, 18,000 euros for night-time noise at Brenholt.

    ## Plants

    | Plant | Country | Employees | Manager |
    |---|---|---|---|
    | Brenholt | Denmark | 1,480 | Signe Overby |
    | Karsova | Slovakia | 1,150 | Pavol Hudec |
    | Ostrel | Poland | 720 | Iwona Rybak |
  people.md: |
    # People and suppliers

    At the year end the Group had 4,630 employees, of whom 155 were apprentices. Women hold 24% of management posts, and our target is a third by 2028. Voluntary departures eased to 7.5% of the workforce. Each employee received on average 26 hours of training. The share purchase plan is not confined to full-time staff, and part-timers join on the same terms.

    ## Safety

    There were no fatalities. We recorded 19 injuries that led to time off work, compared with 28 the year before, and cuts to the hand were again the commonest kind. Anyone may stop a production line they believe to be unsafe without first asking a supervisor.

    ## Supply chain

    We buy from about 1,200 firms and inspected 86 of them on site. Three contracts were ended, all over falsified working-time records. Before a first order, every new supplier must provide:

    - a signed code of conduct
    - a declaration of mineral origin
    - proof of accident insurance

    Concerns can be raised anonymously through an outside hotline. It took 31 calls this year, each of which was reported to the Audit Committee.
  governance.md: |
    # Governance and risk

    The Board has nine members, three of them elected by the workforce, and met eight times. The Audit Committee is chaired by Beatrix Noll, a former banker. The Remuneration Committee, which sets executive pay, is chaired by Anders Quill. A fifth of the executive bonus depends on cutting emissions. The company makes no donations to political parties.

    The Velmark Family Foundation holds 38% of the shares, and no other investor has more than 6%. The annual general meeting will be held on 15 May at the Corn Exchange in Brenholt. Those unable to travel may vote by post.

    ## Principal risks

    Copper is our most volatile cost. We limit the exposure by fixing prices with our smelters twelve months ahead for about 70% of expected needs. Magnets are a greater worry, since all come from two producers, and we now hold five months of stock. Net debt stood at 96 million euros, well within the terms of our loans.

    ## Financial calendar

    First-quarter figures will be published on 29 April and the half-year report on 31 July. A day for analysts is planned for late November, with a tour of the assembly lines.
questions:
- {kind: direct, question: "What dividend does the Board propose?", answer: "1.35 euros per share", evidence: ["proposes a dividend of 1.35 euros"]}
- {kind: direct, question: "net debt", answer: "96 million euros", evidence: ["Net debt stood at"]}
- {kind: direct, question: "By when does Velmark aim to reach net zero?", answer: "by 2045", evidence: ["reach net zero by 2045"]}
- {kind: direct, question: "How many patents were filed?", answer: "27", evidence: ["27 patents were filed"]}
- {kind: paraphrase, question: "Who's going to be the next CEO?", answer: "Mirela Stanek", evidence: ["in October to Mirela Stanek"]}
- {kind: paraphrase, question: "what was the company's turnover in 2024", answer: "842 million euros", evidence: ["Revenue rose 6% to 842"]}
- {kind: paraphrase, question: "Which firm did Velmark acquire?", answer: "Tessaro Controls", evidence: ["we bought Tessaro Controls"]}
- {kind: paraphrase, question: "What is their biggest national market?", answer: "Germany", evidence: ["the country where we sell most"]}
- {kind: paraphrase, question: "I'm filling in an ESG questionnaire. How much did they pay in environmental fines?", answer: "18,000 euros", evidence: ["One penalty was imposed"]}
- {kind: paraphrase, question: "What's the staff attrition rate?", answer: "7.5%", evidence: ["Voluntary departures eased to"]}
- {kind: paraphrase, question: "who is the main owner of the business", answer: "The Velmark Family Foundation", evidence: ["holds 38% of the shares"]}
- {kind: paraphrase, question: "What is the recycled content of their castings?", answer: "83%", evidence: ["Scrap makes up 83%"]}
- {kind: paraphrase, question: "Who audited the carbon numbers?", answer: "Lorne Assurance", evidence: ["independently checked by Lorne Assurance"]}
- {kind: chain, question: "Who chairs the committee that hears about hotline calls?", answer: "Beatrix Noll", evidence: ["reported to the Audit Committee", "chaired by Beatrix Noll"]}
- {kind: chain, question: "In which country is the Torrent 40 Eco put together?", answer: "Slovakia", evidence: ["It is assembled at Karsova", "Pavol Hudec"]}
- {kind: chain, question: "Who manages the plant where the coke furnace was replaced?", answer: "Iwona Rybak", evidence: ["the coke furnace at Ostrel", "Iwona Rybak"]}
- {kind: table, question: "Process Industry operating margin", answer: "11.8%", evidence: ["274 million euros"]}
- {kind: table, question: "Which division had sales of 391 million euros?", answer: "Municipal Water", evidence: ["391 million euros"]}
- {kind: table, question: "How many people work at the Brenholt plant?", answer: "1,480", evidence: ["Signe Overby"]}
- {kind: how, question: "Why is Dunmere being closed?", answer: "because its furnaces would have cost more to replace than the site could ever earn back", evidence: ["its furnaces would have cost more"]}
- {kind: how, question: "How does the company hedge against copper prices?", answer: "by fixing prices with our smelters twelve months ahead for about 70% of expected needs", evidence: ["fixing prices with our smelters"]}
- {kind: how, question: "why are they still packing with plastic foam", answer: "the paper substitute collapsed in humid shipping containers", evidence: ["the paper substitute collapsed"]}
- {kind: how, question: "How do the factories save water?", answer: "The test halls now collect their water in underground tanks, filter it and use it again up to forty times", evidence: ["collect their water in underground tanks"]}
- {kind: list, question: "What does management want to focus on next year?", answer: ["Halving delivery times for spare parts", "Opening a service centre in Chile", "Bringing sensors to every large pump"], evidence: ["Halving delivery times", "service centre in Chile", "Bringing sensors to every"]}
- {kind: list, question: "We'd like to become a Velmark supplier. What paperwork do they ask for?", answer: ["a signed code of conduct", "a declaration of mineral origin", "proof of accident insurance"], evidence: ["a signed code of conduct", "declaration of mineral origin", "proof of accident insurance"]}
- {kind: list, question: "Which product lines have been discontinued?", answer: ["Garden fountain kits", "Oil pipeline boosters", "Marine bilge systems"], evidence: ["Garden fountain kits", "Oil pipeline boosters", "Marine bilge systems"]}
- {kind: like, question: "How long is the warranty on the Torrent 40?", answer: "three-year", evidence: ["carries a three-year warranty"]}
- {kind: like, question: "What warranty comes with the Torrent 40 Eco?", answer: "a seven-year warranty", evidence: ["carries a seven-year warranty"]}
- {kind: yesno, question: "Is top management's pay linked to climate results?", answer: "yes", evidence: ["executive bonus depends on cutting emissions"]}
- {kind: yesno, question: "I work three days a week. Can I take part in the share plan?", answer: "yes", evidence: ["part-timers join on the same terms"]}
- {kind: yesno, question: "will they take back an old pump from another brand", answer: "yes", evidence: ["return worn-out pumps of any make"]}
- {kind: yesno, question: "Do employees have seats on the board?", answer: "yes", evidence: ["three of them elected by the workforce"]}
- {kind: yesno, question: "Does Velmark still make boosters for oil pipelines?", answer: "no", evidence: ["Oil pipeline boosters"]}
- {kind: yesno, question: "Does the company rely on carbon credits?", answer: "no", evidence: ["We do not buy offsets"]}
- {kind: yesno, question: "Did revenue meet the guidance?", answer: "no", evidence: ["a little short of the 860 million"]}
- {kind: yesno, question: "Did anyone die at work during the year?", answer: "no", evidence: ["There were no fatalities"]}
- {kind: silent, question: "Will the annual general meeting be streamed online?", answer: ""}
- {kind: silent, question: "Is Tessaro Controls profitable?", answer: ""}
- {kind: silent, question: "are apprentices guaranteed a job afterwards", answer: ""}
- {kind: silent, question: "Does the company use electric delivery vans?", answer: ""}
- {kind: unanswerable, question: "How much was the chief executive paid?", answer: ""}
- {kind: unanswerable, question: "Which supplier made the faulty cable seal?", answer: ""}
- {kind: unanswerable, question: "What did the solar roof at Karsova cost?", answer: ""}
- {kind: unanswerable, question: "How big is the gender pay gap?", answer: ""}
