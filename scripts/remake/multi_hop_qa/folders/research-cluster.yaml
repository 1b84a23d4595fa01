files:
  access.md: |
    # Access to Marlin

    ## Accounts

    Every account belongs to a project, and every project has a principal investigator (PI) who approves its members. Requests are normally processed within two business days. Collaborators at other institutions are eligible too, as long as a local PI sponsors them. Accounts idle for 180 days are suspended. Sharing an account is prohibited, even within one lab.

    The request form asks for:

    - your project code
    - an SSH public key
    - a one-paragraph research summary

    ## Logging in

    Connect to `login.marlin.example` with SSH. Password authentication is turned off. From off campus, first connect to the university VPN and then open your SSH session as usual. If you prefer a browser, the portal offers notebooks and a remote desktop, with sessions of up to eight hours.

    ### Login node etiquette

    Login nodes are for editing, compiling and submitting. A watchdog kills any process that uses more than 20 CPU minutes there, because one heavy task slows the shell for everyone else. Leaving tmux running is not a problem, but the nodes are rebooted on the first Monday of each month.
  jobs.md: |
    # Running jobs

    ## Partitions

    | Partition | Max walltime | Memory per node | Nodes |
    |---|---|---|---|
    | debug | 30 minutes | 192 GB | 4 |
    | batch | 72 hours | 256 GB | 210 |
    | bigmem | 48 hours | 3 TB | 6 |
    | marathon | 21 days | 384 GB | 12 |

    A job that does not state its needs gets one core, 2 GB of memory and one hour. Each user may have 400 jobs queued at a time, and an array may contain up to 5,000 tasks. We do not extend the walltime of running jobs, so write checkpoints. Access to the longest queue is granted by the Allocations Panel.

    ## Accelerators

    The `accel` nodes have four cards each, with 40 GB per card. The newer `accel-x` nodes have eight cards each, with 96 GB per card. Request either kind with `--gres=gpu:N`. A job that leaves its cards idle for two hours is cancelled automatically.

    ## Why is my job waiting?

    Priority falls as your group's recent usage rises, and recovers with a half-life of 14 days. To start sooner, request a shorter walltime so the scheduler can fit the job into gaps. Run `squeue --start` for an estimate. Exit code 137 almost always means that the job ran out of memory.

    ## Compute nodes and the network

    Compute nodes cannot reach the internet, so download inputs beforehand. You can SSH into a node while one of your own jobs is running on it.
  storage.md: |
    # Storage

    | Area | Quota | Snapshots |
    |---|---|---|
    | /home | 40 GB per user | Nightly |
    | /project | 5 TB per group | Weekly |
    | /scratch | 25 TB per user | Never |

    Check your usage with `myquota`. Going over is tolerated for a grace period of seven days, after which writes fail. Extra project space costs $35 per terabyte per year and is set up by the Data Services group.

    ## Scratch

    Files that have not been read for 60 days are purged. Owners get a warning email a week in advance, and purged files cannot be recovered. Please bundle small files into archives, since millions of tiny files overload the metadata servers for all users.

    ## Recovering a file

    Change into the hidden `.snapshot` directory and copy the version you want back into place. Home snapshots go back 30 days. No ticket is needed.

    ## Moving data

    Use `xfer.marlin.example` for anything over 10 GB. It has a much faster link than the login nodes and no watchdog.

    ## Never store on Marlin

    - Identifiable patient records
    - Export-controlled designs
    - Payment card numbers
    - Personal photo or music collections
  software.md: |
    # Software

    ## Modules

    Search with `module spider` and load what you need inside the job script. The default compiler is GCC 13. We rebuild the software tree every August and keep the previous tree for eighteen months. Pin versions in your scripts, since defaults do move.

    ## Installing your own

    Nobody gets sudo, but you are free to build and install packages under your own directories. Python environments are best placed in project space, as they fill a home quota surprisingly fast. We will install a package centrally once three or more groups have asked for it. Commercial licence servers are maintained by the Applications group.

    ## Containers

    Apptainer is available on all nodes. The Docker daemon is not, though Docker images work fine after conversion with `apptainer pull`.

    ## Retired

    The following have been removed and will not return:

    - Python 2.7
    - the qsub wrapper scripts
    - FTP uploads
  support.md: |
    # Allocations and support

    ## Core-hours

    A new project starts with 50,000 core-hours at no charge. Larger awards are made by the Allocations Panel, which meets in March and September. Unused hours expire at the end of the award and cannot be given to another project. A group that runs out is not locked out, and its jobs still run at the lowest priority. Hours lost to a hardware failure are credited back on request.

    ## Who we are

    Data Services is led by Yevgenia Holt. The Applications group, led by Tomas Ferreiro, holds office hours on Thursdays from 1 to 3 pm in Room 118 of the Physics Annex. An introductory workshop runs at the start of every semester and takes about half a day.

    ## Filing a useful ticket

    Write to help@marlin.example, and please paste text instead of screenshots. Include:

    1. the job ID
    2. the path to your submission script
    3. the full error message

    ## Publications

    Papers that used the cluster should cite grant RC-20417. PIs send us a publication list each year by January 15, which is how we persuade the university to keep buying nodes.

    ## Outages

    The whole machine goes down twice a year, for about three days each time, so that we can update firmware and test the cooling. Dates are announced on the users' mailing list six weeks ahead. Jobs that would overlap an outage are held until it ends and do not need to be resubmitted. Unplanned problems are posted on the status page, which is worth a look before you write to us.

    ## Leaving the university

    Tell us before you go, and agree with your PI who will take over your files. Anything in group directories stays with the group. We can change ownership in bulk if both of you confirm by email. It is much easier to sort this out while you still remember what the directories called test2 and test2-new were for.
questions:
- {kind: direct, question: "What is the default compiler?", answer: "GCC 13", evidence: ["The default compiler is GCC 13"]}
- {kind: direct, question: "How many core-hours does a new project start with?", answer: "50,000 core-hours", evidence: ["A new project starts with"]}
- {kind: direct, question: "exit code 137", answer: "the job ran out of memory", evidence: ["Exit code 137 almost always means"]}
- {kind: direct, question: "When are the login nodes rebooted?", answer: "on the first Monday of each month", evidence: ["the nodes are rebooted on"]}
- {kind: paraphrase, question: "How long can I go without using the cluster before my login is disabled?", answer: "180 days", evidence: ["Accounts idle for 180 days"]}
- {kind: paraphrase, question: "command to see how much disk I've filled", answer: "myquota", evidence: ["Check your usage with"]}
- {kind: paraphrase, question: "What's the price of buying more disk for my lab?", answer: "$35 per terabyte per year", evidence: ["Extra project space costs"]}
- {kind: paraphrase, question: "I'm writing the acknowledgements for my article. What do I mention?", answer: "grant RC-20417", evidence: ["should cite grant RC-20417"]}
- {kind: paraphrase, question: "Which host should I upload a 2 TB dataset through?", answer: "xfer.marlin.example", evidence: ["for anything over 10 GB"]}
- {kind: paraphrase, question: "how long does untouched data survive on scratch", answer: "60 days", evidence: ["not been read for 60 days"]}
- {kind: paraphrase, question: "What resources are allocated by default?", answer: "one core, 2 GB of memory and one hour", evidence: ["does not state its needs"]}
- {kind: paraphrase, question: "How long can Jupyter stay open in the web interface?", answer: "up to eight hours", evidence: ["the portal offers notebooks"]}
- {kind: paraphrase, question: "When is the next beginner training?", answer: "at the start of every semester", evidence: ["An introductory workshop runs"]}
- {kind: chain, question: "When does the body that grants access to the longest queue meet?", answer: "in March and September", evidence: ["Access to the longest queue is granted", "which meets in March and September"]}
- {kind: chain, question: "Who heads the team that sets up extra project space?", answer: "Yevgenia Holt", evidence: ["set up by the Data Services group", "led by Yevgenia Holt"]}
- {kind: chain, question: "When can I drop in on the people who run the licence servers?", answer: "Thursdays from 1 to 3 pm", evidence: ["Commercial licence servers are maintained", "holds office hours on Thursdays"]}
- {kind: table, question: "bigmem max walltime", answer: "48 hours", evidence: ["bigmem"]}
- {kind: table, question: "Which partition allows 21 days?", answer: "marathon", evidence: ["marathon"]}
- {kind: table, question: "What's my quota in /home?", answer: "40 GB per user", evidence: ["40 GB per user"]}
- {kind: how, question: "I deleted a script from my home directory by accident. How do I get it back?", answer: "Change into the hidden .snapshot directory and copy the version you want back into place", evidence: ["copy the version you want back"]}
- {kind: how, question: "How can I spend less time in the queue?", answer: "request a shorter walltime so the scheduler can fit the job into gaps", evidence: ["request a shorter walltime"]}
- {kind: how, question: "Why are lots of small files a problem?", answer: "millions of tiny files overload the metadata servers for all users", evidence: ["overload the metadata servers"]}
- {kind: how, question: "how do I log in from home", answer: "first connect to the university VPN and then open your SSH session as usual", evidence: ["first connect to the university VPN"]}
- {kind: list, question: "What do I need to apply for an account?", answer: ["your project code", "an SSH public key", "a one-paragraph research summary"], evidence: ["your project code", "an SSH public key", "a one-paragraph research summary"]}
- {kind: list, question: "What should I put in a support ticket?", answer: ["the job ID", "the path to your submission script", "the full error message"], evidence: ["the job ID", "path to your submission script", "the full error message"]}
- {kind: list, question: "Which kinds of data are forbidden on the cluster?", answer: ["Identifiable patient records", "Export-controlled designs", "Payment card numbers", "Personal photo or music collections"], evidence: ["Identifiable patient records", "Export-controlled designs", "Payment card numbers", "Personal photo or music collections"]}
- {kind: like, question: "How many GPUs are in an accel node?", answer: "four cards", evidence: ["nodes have four cards each"]}
- {kind: like, question: "How much GPU memory do the accel-x nodes have?", answer: "96 GB per card", evidence: ["with 96 GB per card"]}
- {kind: yesno, question: "Can my co-author at another university get an account?", answer: "yes", evidence: ["Collaborators at other institutions are eligible"]}
- {kind: yesno, question: "Will our jobs still run after we've used up the allocation?", answer: "yes", evidence: ["still run at the lowest priority"]}
- {kind: yesno, question: "Am I allowed to install my own software?", answer: "yes", evidence: ["free to build and install packages"]}
- {kind: yesno, question: "is it ok to keep a tmux session on the login node", answer: "yes", evidence: ["Leaving tmux running is not a problem"]}
- {kind: yesno, question: "Is Python 2.7 available?", answer: "no", evidence: ["Python 2.7"]}
- {kind: yesno, question: "My job is about to time out. Can the admins give it a few more hours?", answer: "no", evidence: ["We do not extend the walltime"]}
- {kind: yesno, question: "Can my batch job fetch files from the web?", answer: "no", evidence: ["Compute nodes cannot reach the internet"]}
- {kind: yesno, question: "Can I run a two-hour job in the debug partition?", answer: "no", evidence: ["30 minutes"]}
- {kind: silent, question: "Is project storage encrypted at rest?", answer: ""}
- {kind: silent, question: "Is the introductory workshop recorded?", answer: ""}
- {kind: silent, question: "Is there a MATLAB module?", answer: ""}
- {kind: silent, question: "Can I belong to two projects at once?", answer: ""}
- {kind: unanswerable, question: "How many cores does a batch node have?", answer: ""}
- {kind: unanswerable, question: "Who chairs the Allocations Panel?", answer: ""}
- {kind: unanswerable, question: "How far back do /project snapshots go?", answer: ""}
- {kind: unanswerable, question: "what is the max walltime on accel-x", answer: ""}
