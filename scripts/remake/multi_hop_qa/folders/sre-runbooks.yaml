files:
  postmortem-2030-11.md: |
    # Postmortem: slow product search, 22 November

    ## Impact

    Searches in the northern region took up to 14 seconds for most of the morning, against a usual figure well under one. It was declared a SEV2 at 08:50 and closed at 11:35. People who already had items in their baskets could pay as normal. The call centre logged 212 complaints.

    ## Cause

    A catalogue import gave every cached entry the same lifetime, so they all expired together. The search nodes were then asked for the entire catalogue at once, timed out, and were asked again. Adding machines made matters worse at first, since each new one started cold and joined the stampede. Ines Carraway, who was commanding, eventually shed half the traffic and let it back in steps of 10%.

    ## What we changed

    Cache lifetimes now carry a random offset of up to eight minutes. Imports have been moved to Sunday nights and are limited to 2,000 products a minute. We talked about doubling the size of the search fleet and decided against it, because it would sit idle for all but a few hours a year. The load-shedding switch, which only two people knew about, now has a button on the main dashboard.
  on-call.md: |
    # On call

    Shifts last a week and change hands on Wednesday at 11:00. Acknowledge a page within 5 minutes, or it goes to the secondary. Swaps don't need a manager's blessing, just put the override in the calendar. If you were up for more than an hour after midnight, take the next morning off. Nobody joins the rota before shadowing two full shifts.

    ## Severities

    | Level | Meaning | Update interval | Who is told |
    |---|---|---|---|
    | SEV1 | Ordering is down for everyone | every 15 minutes | the CTO |
    | SEV2 | One region is degraded | every 40 minutes | the duty director |
    | SEV3 | Internal tooling is broken | twice a day | the owning squad's lead |

    When in doubt go higher, since downgrading costs nothing. Only the incident commander may post to the public status page.

    ## Owners

    The message broker belongs to the Conduit squad. The orders database is looked after by the Bedrock squad. Certificates and load balancers sit with Perimeter.

    ## Escalation contacts

    Conduit's pager alias is conduit-urgent. Bedrock keeps an emergency phone on extension 4471. Perimeter is led by Noor Haldane, who would rather be woken than surprised.
  runbook-database.md: |
    # Runbook: orders database

    ## Replica lag

    The alert fires when a replica is more than 45 seconds behind. Nine times out of ten the cause is the finance export, which starts at 03:15. You can kill that job without asking, as it reruns by itself at noon.

    ## Failover

    1. Freeze deploys with `shipctl freeze`.
    2. Fence the old primary.
    3. Promote the replica with the least lag.
    4. Restart the connection poolers.

    Fencing comes before promotion because two writable primaries would hand out the same order numbers. Expect about 90 seconds of failed writes. Reads carry on throughout.

    ## Disk filling up

    We warn at 78% and page at 88%. To buy time, delete the ballast file in /srv/spare, which frees 50 GB at once. Volumes can be grown online, but only once in any six hours, so be generous.

    ### Don't

    - remove WAL segments by hand
    - run VACUUM FULL during trading hours
    - switch off archiving
  runbook-broker.md: |
    # Runbook: broker backlog

    First work out which cluster is complaining, because the names are unhelpful. The relay cluster carries order events and retains them for 72 hours. The relay-b cluster carries analytics and retains it for 10 days. Only the first is worth getting out of bed for.

    ## Slow consumers

    Scale the workers with `shipctl scale`, to a maximum of 24 pods. Going further achieves nothing, because each partition can be read by only one worker at a time. If lag is still climbing after twenty minutes, escalate. Purging a queue is forbidden, even in a SEV1.

    ## Poison messages

    A message that fails six times is moved to the orders-parked topic. Replaying from there is safe, as consumers ignore anything they've already handled. The payloads contain home addresses, so never paste them into chat. Use the restricted incident folder instead.

    ## Rolling back

    If the backlog began right after a release, don't debug it live. `shipctl undo` puts the previous build back in about four minutes. It does not reverse schema migrations.
  postmortem-2031-02.md: |
    # Postmortem: expired gateway certificate, 9 February

    ## Summary

    Customers could not place orders for 52 minutes, starting at 18:04 UTC. Roughly 6,300 baskets were abandoned, and we put the lost sales at 140,000 euros. No customer data was exposed. Emeka Strand was incident commander and Lotte Quill kept the timeline.

    ## What happened

    Automatic renewal had been failing since January because a DNS token was revoked during an unrelated clean-up. The expiry warning did fire, but it was routed to a channel that had been archived. The first we heard was a call from a warehouse supervisor at 18:11. Service came back when Emeka issued a replacement by hand.

    We lost a further quarter of an hour because the login page for the secrets vault sits behind the same gateway. The break-glass credentials, kept in the safe on the third floor, did work. That was luck, as they had last been tried two years earlier.

    ## Follow-ups

    - Page on certificates with under 21 days left
    - Move the vault login off the main gateway
    - Test break-glass access every quarter

    The first of these shipped on 12 February. The vault move is due by the end of April.
  writing-postmortems.md: |
    # Writing a postmortem

    Every SEV1 and SEV2 gets one. For a SEV3 it is optional, though near misses often make the best reading. The commander picks an author, and the draft is due within five working days of resolution. Aim for four pages or fewer.

    We describe what people knew at the time and leave out what they should have known. Engineers who expect blame hold back the details we most need to hear. For the same reason these documents are never used in performance reviews.

    Drafts are discussed at the reliability review on Friday afternoons, which anyone in the company may attend. Each action needs a single named owner and a date. Those still open after 60 days are raised with the head of engineering. Graphs should be pasted in as images, since raw metrics are only kept for 13 weeks and links go dead.

    ## Error budget

    Our availability target for ordering is 99.95% over a rolling 28 days. Once the budget is spent, feature releases pause until it recovers. Security patches still go out as usual.
questions:
- {kind: direct, question: "When do on-call shifts change hands?", answer: "on Wednesday at 11:00", evidence: ["change hands on Wednesday at 11:00"]}
- {kind: direct, question: "Who was incident commander for the expired certificate?", answer: "Emeka Strand", evidence: ["Emeka Strand was incident commander"]}
- {kind: direct, question: "ordering availability target", answer: "99.95% over a rolling 28 days", evidence: ["Our availability target for ordering"]}
- {kind: direct, question: "When does the replica lag alert fire?", answer: "when a replica is more than 45 seconds behind", evidence: ["more than 45 seconds behind"]}
- {kind: paraphrase, question: "How fast must I react when my pager goes off?", answer: "within 5 minutes", evidence: ["Acknowledge a page within 5 minutes"]}
- {kind: paraphrase, question: "how long did the February outage last", answer: "52 minutes", evidence: ["Customers could not place orders"]}
- {kind: paraphrase, question: "How much revenue did the cert incident cost us?", answer: "140,000 euros", evidence: ["we put the lost sales at"]}
- {kind: paraphrase, question: "Where do we store the emergency passwords?", answer: "in the safe on the third floor", evidence: ["kept in the safe on the third"]}
- {kind: paraphrase, question: "I've been asked to do the incident write-up. What's my deadline?", answer: "within five working days of resolution", evidence: ["the draft is due within five"]}
- {kind: paraphrase, question: "What command reverts a bad deploy?", answer: "shipctl undo", evidence: ["puts the previous build back"]}
- {kind: paraphrase, question: "Where do unprocessable events end up?", answer: "the orders-parked topic", evidence: ["A message that fails six times"]}
- {kind: paraphrase, question: "What training does a new hire need ahead of carrying the pager?", answer: "shadowing two full shifts", evidence: ["Nobody joins the rota before"]}
- {kind: paraphrase, question: "how far back does our monitoring history go", answer: "13 weeks", evidence: ["raw metrics are only kept for"]}
- {kind: chain, question: "What's the pager alias of the team that owns the message broker?", answer: "conduit-urgent", evidence: ["The message broker belongs to", "pager alias is conduit-urgent"]}
- {kind: chain, question: "Which extension do I ring for the people behind the orders database?", answer: "extension 4471", evidence: ["looked after by the Bedrock squad", "Bedrock keeps an emergency phone"]}
- {kind: chain, question: "Who leads the team responsible for load balancers?", answer: "Noor Haldane", evidence: ["load balancers sit with Perimeter", "Perimeter is led by Noor Haldane"]}
- {kind: table, question: "SEV2 update interval", answer: "every 40 minutes", evidence: ["every 40 minutes"]}
- {kind: table, question: "What severity is broken internal tooling?", answer: "SEV3", evidence: ["Internal tooling is broken"]}
- {kind: table, question: "Who has to be informed of a SEV1?", answer: "the CTO", evidence: ["Ordering is down for everyone"]}
- {kind: how, question: "Why do we have to fence first in a failover?", answer: "two writable primaries would hand out the same order numbers", evidence: ["Fencing comes before promotion"]}
- {kind: how, question: "Why didn't the gateway cert renew itself?", answer: "a DNS token was revoked during an unrelated clean-up", evidence: ["Automatic renewal had been failing"]}
- {kind: how, question: "The database is nearly out of space. How do I get some room quickly?", answer: "delete the ballast file in /srv/spare, which frees 50 GB at once", evidence: ["delete the ballast file"]}
- {kind: how, question: "Why not add more than 24 consumer pods?", answer: "each partition can be read by only one worker at a time", evidence: ["Going further achieves nothing"]}
- {kind: list, question: "How do I fail over the orders database?", answer: ["Freeze deploys with shipctl freeze", "Fence the old primary", "Promote the replica with the least lag", "Restart the connection poolers"], evidence: ["Freeze deploys with", "Fence the old primary", "Promote the replica with", "Restart the connection poolers"]}
- {kind: list, question: "What should I avoid doing when the disk is filling up?", answer: ["remove WAL segments by hand", "run VACUUM FULL during trading hours", "switch off archiving"], evidence: ["remove WAL segments by hand", "run VACUUM FULL during", "switch off archiving"]}
- {kind: list, question: "action items from the certificate outage", answer: ["Page on certificates with under 21 days left", "Move the vault login off the main gateway", "Test break-glass access every quarter"], evidence: ["Page on certificates with", "Move the vault login", "Test break-glass access every quarter"]}
- {kind: like, question: "What's the retention on the relay cluster?", answer: "72 hours", evidence: ["retains them for 72 hours"]}
- {kind: like, question: "What's the retention on relay-b?", answer: "10 days", evidence: ["retains it for 10 days"]}
- {kind: yesno, question: "Can I trade shifts with a colleague without asking my boss?", answer: "yes", evidence: ["Swaps don't need a manager's blessing"]}
- {kind: yesno, question: "Am I allowed to terminate the finance export?", answer: "yes", evidence: ["You can kill that job without asking"]}
- {kind: yesno, question: "I'm in marketing. Can I sit in on the reliability review?", answer: "yes", evidence: ["anyone in the company may attend"]}
- {kind: yesno, question: "Can we ship a security fix with the error budget used up?", answer: "yes", evidence: ["Security patches still go out"]}
- {kind: yesno, question: "Is it OK to delete WAL files manually?", answer: "no", evidence: ["remove WAL segments by hand"]}
- {kind: yesno, question: "can I empty a queue to clear the backlog", answer: "no", evidence: ["Purging a queue is forbidden"]}
- {kind: yesno, question: "Did any personal information leak on 9 February?", answer: "no", evidence: ["No customer data was exposed"]}
- {kind: yesno, question: "Could a postmortem count against me in my appraisal?", answer: "no", evidence: ["never used in performance reviews"]}
- {kind: silent, question: "Is there extra pay for being on call?", answer: ""}
- {kind: silent, question: "Were customers given vouchers after the certificate outage?", answer: ""}
- {kind: silent, question: "Are broker messages encrypted at rest?", answer: ""}
- {kind: silent, question: "is the reliability review recorded", answer: ""}
- {kind: unanswerable, question: "Who leads the Bedrock squad?", answer: ""}
- {kind: unanswerable, question: "How many replicas does the orders database have?", answer: ""}
- {kind: unanswerable, question: "Who revoked the DNS token?", answer: ""}
- {kind: unanswerable, question: "What is our latency target for ordering?", answer: ""}
