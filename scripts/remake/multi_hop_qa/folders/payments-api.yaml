files:
  subscriptions.md: |
    # Recurring billing

    ## Plans and trials

    A subscription ties a saved payment method to a price and an interval, which can be weekly, monthly or yearly. Trials may run for up to 60 days. If a customer signs up on the 31st, shorter months are billed on their last day. Invoices stay in draft for one hour, and that is your chance to add usage or a discount.

    ## When a renewal is declined

    We make further attempts on the second, fifth and ninth day. Meanwhile the subscription is marked `past_due`, and it is up to you whether the customer keeps access. After the last attempt it is cancelled, unless you have chosen to leave it open in your billing settings.

    ## Changing plans

    Upgrades take effect immediately and are prorated to the second. Downgrades wait for the end of the current period, which spares everyone a confusing credit note. A subscription can also be paused for as long as six months, and no invoices are raised during that time.
  authentication.md: |
    # Authenticating with Tillwater

    ## Keys

    Every account has a publishable key and a secret key. The publishable one can only create card tokens, so there is no harm in shipping it inside a mobile app. The secret key goes in the Authorization header and must never reach a browser. When you roll it, the previous value keeps working for 12 hours, which should be enough to redeploy.

    ## The sandbox

    You can start building straight away, without waiting for your business to be approved. Sandbox objects are purged after 90 days. Use the card ending 0341 to simulate insufficient funds, and the one ending 077 to force a bank challenge. Real cards are rejected there.

    ## Going live

    Live access is granted by the Onboarding desk, normally in three business days. Have these ready:

    - a certificate of incorporation
    - a recent bank statement
    - photo ID for each director

    Live accounts may send 80 requests per second, and sandbox accounts 20. Beyond that you'll get a 429 with a Retry-After header.
  payments.md: |
    # Taking payments

    ## Amounts

    Send amounts as integers in the currency's smallest unit. We refuse decimals because floating-point rounding differs between languages and leads to one-cent mismatches. The minimum charge is 50 cents, and the maximum is 25,000 euros unless the Risk team has raised your ceiling. The text on your customer's bank statement comes from the `descriptor` field and is cut off at 22 characters.

    ## Methods

    | Method | Fee | Settles in | Refund window |
    |---|---|---|---|
    | Card | 1.6% plus 20 cents | 2 business days | 180 days |
    | Direct debit | 35 cents flat | 5 business days | 120 days |
    | Instant transfer | 0.7% | same day | 60 days |
    | Wallet | 1.9% plus 10 cents | 3 business days | 45 days |

    ### We no longer accept

    - prepaid gift cards
    - cash vouchers
    - cheques by post

    ## Authorise now, capture later

    Set `capture` to false to reserve the money without taking it. An uncaptured authorisation lapses after seven days, or after 30 for hotels and car hire. You may capture less than you reserved, and the remainder is released at once. A second capture on the same authorisation is not possible.

    ## Safe retries

    Networks fail at awkward moments. To avoid billing somebody twice, send the same Idempotency-Key header with every attempt at the same request. We remember each key for 36 hours. Reusing one with a different body returns a 409.
  webhooks.md: |
    # Webhooks

    We post an event to your endpoint whenever an object changes state. You can register up to 16 endpoints, all of which have to use HTTPS. Answer with any 2xx status within 8 seconds, and do the slow work afterwards. Events are not guaranteed to arrive in order, so fetch the object if its latest state matters.

    ## Verifying the sender

    1. Read the timestamp from the Tillwater-Signature header.
    2. Compute an HMAC-SHA256 over the timestamp and raw body.
    3. Compare the two digests in constant time.

    When verification fails for every event, it is almost always because your framework parsed and re-serialised the JSON before you hashed it. Discard anything stamped more than five minutes ago.

    ## Failed deliveries

    We keep trying, with growing gaps, for three days. After that the endpoint is disabled and we email the account owner. Nothing is lost, since any event from the past 30 days can be replayed from the dashboard. If deliveries stop and you can't see why, ask Integration Support.
  money-out.md: |
    # Refunds, disputes and payouts

    ## Refunds

    A payment can be refunded in several parts, as long as they don't add up to more than the original. The money always goes back to the method that paid. Cardholders typically see it in 5 to 10 business days. Our processing fee is not returned to you.

    ## Disputes

    When a cardholder challenges a payment, we withdraw the amount along with a handling charge of 18 euros. You have 14 calendar days from the notification to respond. Upload evidence as PDF or PNG, no larger than 6 MB in total. Banks can take as long as 75 days to decide, and we have no way to hurry them.

    ## Payouts

    Payout Direct sends your balance every Wednesday and costs 25 cents per transfer. Payout Direct Plus sends it every business day and costs 12 euros a month. On either plan, balances under 10 euros roll over to the next run. A payout that bounces is investigated by Treasury Operations.

    New merchants have 5% of takings held back for their first four months. We do this to cover chargebacks that arrive after a business has stopped trading. The reserve appears as its own line in the balance report.
  support.md: |
    # Support and versioning

    ## Who to contact

    Integration Support is staffed from 07:00 to 19:00 UTC on weekdays. Quote the request ID from the response headers, and please leave card numbers out of your message.

    The Risk team takes requests at limits@tillwater.example and will want three months of sales figures. Treasury Operations can be phoned on 020 7946 0418. The Onboarding desk only answers through the dashboard inbox.

    ## API versions

    Your account is pinned to whichever version was current at its first request. To try a newer one on a single call, set the Tillwater-Version header. We announce a retirement at least 18 months ahead. Adding a field to a response does not count as a breaking change, so make sure your parser ignores what it doesn't recognise.

    Official client libraries exist for Python, Ruby, Go and Java. List endpoints return 25 objects per page by default and 200 at most.
questions:
- {kind: direct, question: "What is the minimum charge?", answer: "50 cents", evidence: ["The minimum charge is 50 cents"]}
- {kind: direct, question: "When are sandbox objects purged?", answer: "after 90 days", evidence: ["Sandbox objects are purged"]}
- {kind: direct, question: "How many webhook endpoints can I register?", answer: "up to 16 endpoints", evidence: ["register up to 16 endpoints"]}
- {kind: direct, question: "official client libraries", answer: "Python, Ruby, Go and Java", evidence: ["Official client libraries exist for"]}
- {kind: paraphrase, question: "What's the grace period on an old API key after rotation?", answer: "12 hours", evidence: ["the previous value keeps working"]}
- {kind: paraphrase, question: "production rate limit", answer: "80 requests per second", evidence: ["Live accounts may send 80 requests"]}
- {kind: paraphrase, question: "How do I test a shopper not having enough money?", answer: "Use the card ending 0341", evidence: ["to simulate insufficient funds"]}
- {kind: paraphrase, question: "We sell furniture online. How long does a hold on a card last?", answer: "seven days", evidence: ["An uncaptured authorisation lapses"]}
- {kind: paraphrase, question: "what's the timeout for my webhook handler", answer: "within 8 seconds", evidence: ["Answer with any 2xx status"]}
- {kind: paraphrase, question: "What penalty do I pay for a chargeback?", answer: "18 euros", evidence: ["a handling charge of 18 euros"]}
- {kind: paraphrase, question: "What's my deadline for contesting a chargeback?", answer: "14 calendar days from the notification", evidence: ["14 calendar days from the notification"]}
- {kind: paraphrase, question: "How much warning do we get before an API version is switched off?", answer: "at least 18 months ahead", evidence: ["We announce a retirement"]}
- {kind: paraphrase, question: "A buyer is chasing a reimbursement to her Visa. When should it show up?", answer: "in 5 to 10 business days", evidence: ["Cardholders typically see it"]}
- {kind: chain, question: "Which address do I write to for a higher maximum charge?", answer: "limits@tillwater.example", evidence: ["the Risk team has raised your ceiling", "The Risk team takes requests at"]}
- {kind: chain, question: "My payout bounced. What number do I call?", answer: "020 7946 0418", evidence: ["A payout that bounces is investigated", "Treasury Operations can be phoned"]}
- {kind: chain, question: "During what hours can I get help with webhook deliveries that stopped?", answer: "from 07:00 to 19:00 UTC on weekdays", evidence: ["If deliveries stop and you", "Integration Support is staffed"]}
- {kind: table, question: "direct debit fee", answer: "35 cents flat", evidence: ["35 cents flat"]}
- {kind: table, question: "Which payment method settles the same day?", answer: "Instant transfer", evidence: ["Instant transfer"]}
- {kind: table, question: "How long do I have to refund a wallet payment?", answer: "45 days", evidence: ["1.9% plus 10 cents"]}
- {kind: how, question: "How do I prevent duplicate charges?", answer: "send the same Idempotency-Key header with every attempt at the same request", evidence: ["To avoid billing somebody twice"]}
- {kind: how, question: "Why can't I pass 19.99 as the amount?", answer: "floating-point rounding differs between languages and leads to one-cent mismatches", evidence: ["We refuse decimals because"]}
- {kind: how, question: "Why do my webhook signatures never match?", answer: "your framework parsed and re-serialised the JSON before you hashed it", evidence: ["When verification fails for every event"]}
- {kind: how, question: "Why are you keeping part of my revenue in reserve?", answer: "to cover chargebacks that arrive after a business has stopped trading", evidence: ["We do this to cover chargebacks"]}
- {kind: list, question: "What paperwork do I need to go live?", answer: ["a certificate of incorporation", "a recent bank statement", "photo ID for each director"], evidence: ["a certificate of incorporation", "a recent bank statement", "photo ID for each director"]}
- {kind: list, question: "Which ways of paying have been dropped?", answer: ["prepaid gift cards", "cash vouchers", "cheques by post"], evidence: ["prepaid gift cards", "cash vouchers", "cheques by post"]}
- {kind: list, question: "What are the steps to check a webhook really came from Tillwater?", answer: ["Read the timestamp from the Tillwater-Signature header", "Compute an HMAC-SHA256 over the timestamp and raw body", "Compare the two digests in constant time"], evidence: ["Read the timestamp from", "over the timestamp and raw body", "Compare the two digests"]}
- {kind: like, question: "What does Payout Direct cost?", answer: "25 cents per transfer", evidence: ["costs 25 cents per transfer"]}
- {kind: like, question: "What does Payout Direct Plus cost?", answer: "12 euros a month", evidence: ["costs 12 euros a month"]}
- {kind: yesno, question: "Is it OK to embed the publishable key in our iPhone app?", answer: "yes", evidence: ["no harm in shipping it inside"]}
- {kind: yesno, question: "Can I use the sandbox before my company is verified?", answer: "yes", evidence: ["You can start building straight away"]}
- {kind: yesno, question: "are partial refunds supported", answer: "yes", evidence: ["can be refunded in several parts"]}
- {kind: yesno, question: "Can I have last week's missed events sent again?", answer: "yes", evidence: ["can be replayed from the dashboard"]}
- {kind: yesno, question: "Can customers pay with a prepaid gift card?", answer: "no", evidence: ["prepaid gift cards"]}
- {kind: yesno, question: "Do I get your commission back when I refund an order?", answer: "no", evidence: ["Our processing fee is not returned"]}
- {kind: yesno, question: "Can I rely on webhooks coming in sequence?", answer: "no", evidence: ["not guaranteed to arrive in order"]}
- {kind: yesno, question: "Can I submit a 10 MB PDF as dispute evidence?", answer: "no", evidence: ["no larger than 6 MB in total"]}
- {kind: silent, question: "Is the dispute handling charge returned if I win?", answer: ""}
- {kind: silent, question: "Can I restrict a secret key to certain IP addresses?", answer: ""}
- {kind: silent, question: "can payouts be split across two bank accounts", answer: ""}
- {kind: silent, question: "Do customers get an email when I refund them?", answer: ""}
- {kind: unanswerable, question: "What is the currency conversion fee?", answer: ""}
- {kind: unanswerable, question: "How many characters can an idempotency key have?", answer: ""}
- {kind: unanswerable, question: "Which test card simulates an expired card?", answer: ""}
- {kind: unanswerable, question: "Who heads the Risk team?", answer: ""}
