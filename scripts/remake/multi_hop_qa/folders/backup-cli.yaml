files:
  advanced.md: |
    # Less common jobs

    ## Live databases

    Copying the files of a running database rarely gives you anything usable. Pipe a dump into `burrow save --stdin` instead, and give the stream a name so that you can find it later. Don't compress the dump first, or one changed row will make the whole thing look new.

    ## Hooks

    A script named in `before_run` is started ahead of each snapshot and has ten minutes to finish. People mostly use it to freeze a filesystem. Its partner `after_run` gets only two minutes. Both inherit your environment, minus any secrets.

    ## Moving to other storage

    `burrow copy` transfers snapshots from one repository to another and keeps their original dates. Everything passes through the machine you run it on, so pick one with a decent connection. Hold on to the old repository for a month or so, until you have restored something real from the new one.
  getting-started.md: |
    # Getting started with Burrowbak

    Burrowbak copies your directories into an encrypted, deduplicated repository. It ships as one static binary and needs Linux 4.14 or later, macOS 12 or FreeBSD 13. There is no native Windows build, although people tell us it behaves well under WSL.

    ## Creating a repository

    Run `burrow init` followed by the location. You will be asked for a passphrase of at least 14 characters. Please write it down somewhere: a lost passphrase cannot be recovered by anyone, the maintainers included. For unattended jobs, put the path of a file containing it in `BURROW_PASS_FILE`.

    ## The first run

    The first snapshot reads everything and can take most of a night on a home connection. Later ones are quick because only files whose size or modification time has changed are read again. If the connection drops you don't have to start over, as the next run picks up from the last checkpoint. Checkpoints are written every 5 minutes.

    ### Never included

    - sockets and named pipes
    - swap files
    - directories holding a CACHEDIR.TAG marker

    Anything else you want left out goes in `.burrowignore`, one pattern per line. Symbolic links are stored as links and their targets are not followed.
  storage.md: |
    # Storage backends

    | Backend | Pack size | Parallel uploads | Maintainer |
    |---|---|---|---|
    | Local disk | 16 MiB | 2 | Ilse Varnholt |
    | SFTP | 24 MiB | 4 | Tomasz Okeke |
    | Object store | 64 MiB | 12 | Priya Lindqvist |
    | WebDAV | 8 MiB | 3 | Joaquim Brede |

    Bigger packs mean fewer requests, which matters when your provider bills for each one. The price is more temporary space on the client, roughly one pack per upload in flight. Plain FTP was removed in 0.9 and is not coming back.

    ## Sharing a repository

    Several machines may write to one repository at the same time, and they benefit from each other's deduplication. Each writer takes a lock and refreshes it every 3 minutes. A lock counts as stale after half an hour without a refresh, and `burrow unlock` will then clear it.

    ## Bandwidth

    Uploads are unthrottled unless you pass `--limit-up`, which takes a figure in KiB per second. The matching option for restores is `--limit-down`. A failed request is tried again up to seven times before the run is abandoned with exit code 4. Exit code 3 is milder and means that some source files could not be read.

    ## Compression

    Data is compressed with zstd at level 3 before it is encrypted. Photos and video are left alone, since squeezing them again burns processor time for almost no saving. You can change the level whenever you like, but existing packs keep the one they were written with.
  restoring.md: |
    # Getting your data back

    ## A full restore

    1. Stop any program that writes to the destination.
    2. Find the snapshot ID with `burrow list`.
    3. Run `burrow restore` with that ID and a target directory.

    Existing files in the target are skipped unless you add `--overwrite`. Ownership is only put back when the command runs as root, while permissions and timestamps always are. You need not restore the whole snapshot, because `--only` accepts a single path or a glob.

    ## Browsing

    `burrow mount` presents every snapshot as a read-only folder, which is handy when you can't remember the day a document went wrong. It depends on FUSE 3. Expect it to be about four times slower than a proper restore, so don't drag a whole home directory out of it.

    ## Checking integrity

    `burrow verify` looks at the index and tree structure only, and usually finishes in under two minutes. `burrow verify-deep` downloads and hashes every pack, and takes around an hour per 200 GB. We suggest the former weekly and the latter twice a year. If either complains about a damaged index, run `burrow reindex` before you make another snapshot.
  retention.md: |
    # Retention and housekeeping

    ## The default policy

    Unless told otherwise, `burrow forget` keeps:

    - 7 daily snapshots
    - 5 weekly snapshots
    - 18 monthly snapshots

    A snapshot tagged `pinned` is exempt, however old it gets. Try a new policy with `--dry-run` first, which prints the casualties and touches nothing.

    ## Reclaiming space

    Forgetting a snapshot frees nothing by itself, because its chunks stay in their packs until a prune rewrites them. Pruning takes an exclusive lock, so backups cannot run while it is going on. Packs it has finished with sit in a trash area for 48 hours before they are really deleted. Leave about 10% of the repository's size free for the rewrite.

    ## The local cache

    Index data is cached under `~/.cache/burrow` and is capped at 2 GiB. Deleting it is harmless, and the only effect is one slow run while it is rebuilt. Settings live separately, in `~/.config/burrow/config.toml`, and that one you do want to keep.

    ## Scheduling

    There is no built-in daemon. To run it every night, enable the systemd timer that comes in the contrib directory. As shipped, the timer fires at 02:30 local time and waits if the laptop is on battery.
  help.md: |
    # Asking for help

    Usage questions belong on the forum, where somebody generally answers within two days. Keep the tracker for things that are actually broken. A useful bug report has the output of `burrow version`, the backend type and a debug log. File names in debug logs are replaced by hashes, so they are safe to post.

    ## Reaching a maintainer

    All of us are volunteers with day jobs. Tomasz Okeke is in the chat room on Tuesday evenings. Priya Lindqvist prefers mail, at priya@burrowbak.example. Joaquim Brede is away until September, and Ilse Varnholt is reading his tickets meanwhile.

    Suspected flaws in the encryption should go privately to security@burrowbak.example. We fix them in the two most recent minor releases, and older ones get nothing.
questions:
- {kind: direct, question: "How often are checkpoints written?", answer: "every 5 minutes", evidence: ["Checkpoints are written every 5 minutes"]}
- {kind: direct, question: "When does a lock count as stale?", answer: "after half an hour without a refresh", evidence: ["A lock counts as stale"]}
- {kind: direct, question: "exit code 3 meaning", answer: "some source files could not be read", evidence: ["Exit code 3 is milder"]}
- {kind: direct, question: "Where is index data cached?", answer: "under ~/.cache/burrow", evidence: ["Index data is cached under"]}
- {kind: paraphrase, question: "What's the shortest password I can get away with?", answer: "at least 14 characters", evidence: ["a passphrase of at least 14 characters"]}
- {kind: paraphrase, question: "My backups hog the line when I'm on calls. Which flag slows down sending?", answer: "--limit-up", evidence: ["Uploads are unthrottled unless you pass"]}
- {kind: paraphrase, question: "where do I list folders I'd like excluded", answer: ".burrowignore", evidence: ["Anything else you want left out"]}
- {kind: paraphrase, question: "How many retries do I get on a network error?", answer: "up to seven times", evidence: ["tried again up to seven times"]}
- {kind: paraphrase, question: "Which switch previews what my cleanup rules would remove?", answer: "--dry-run", evidence: ["prints the casualties and touches nothing"]}
- {kind: paraphrase, question: "How much disk headroom does pruning need?", answer: "about 10% of the repository's size", evidence: ["size free for the rewrite"]}
- {kind: paraphrase, question: "I think I found a crypto vulnerability. Who do I tell?", answer: "security@burrowbak.example", evidence: ["Suspected flaws in the encryption"]}
- {kind: paraphrase, question: "what command repairs a corrupt index", answer: "burrow reindex", evidence: ["complains about a damaged index"]}
- {kind: paraphrase, question: "At what hour does the scheduled backup kick off by default?", answer: "02:30 local time", evidence: ["the timer fires at 02:30"]}
- {kind: chain, question: "When can I catch the SFTP maintainer in chat?", answer: "on Tuesday evenings", evidence: ["24 MiB", "in the chat room on Tuesday evenings"]}
- {kind: chain, question: "What's the email of the person who looks after the object store backend?", answer: "priya@burrowbak.example", evidence: ["64 MiB", "Priya Lindqvist prefers mail"]}
- {kind: chain, question: "Until when is the WebDAV maintainer away?", answer: "until September", evidence: ["8 MiB", "Joaquim Brede is away until September"]}
- {kind: table, question: "sftp pack size", answer: "24 MiB", evidence: ["24 MiB"]}
- {kind: table, question: "Which backend does 12 uploads in parallel?", answer: "Object store", evidence: ["64 MiB"]}
- {kind: table, question: "Who maintains the local disk backend?", answer: "Ilse Varnholt", evidence: ["Local disk"]}
- {kind: how, question: "Why was my second backup so much faster than the first?", answer: "only files whose size or modification time has changed are read again", evidence: ["Later ones are quick because"]}
- {kind: how, question: "I removed old snapshots and the repo is the same size. Why?", answer: "its chunks stay in their packs until a prune rewrites them", evidence: ["Forgetting a snapshot frees nothing"]}
- {kind: how, question: "Why aren't my pictures compressed?", answer: "squeezing them again burns processor time for almost no saving", evidence: ["Photos and video are left alone"]}
- {kind: how, question: "How do I supply the passphrase from cron?", answer: "put the path of a file containing it in BURROW_PASS_FILE", evidence: ["For unattended jobs, put the path"]}
- {kind: list, question: "What does a backup always skip?", answer: ["sockets and named pipes", "swap files", "directories holding a CACHEDIR.TAG marker"], evidence: ["sockets and named pipes", "swap files", "directories holding a CACHEDIR.TAG marker"]}
- {kind: list, question: "Which snapshots survive under the default retention policy?", answer: ["7 daily snapshots", "5 weekly snapshots", "18 monthly snapshots"], evidence: ["7 daily snapshots", "5 weekly snapshots", "18 monthly snapshots"]}
- {kind: list, question: "What are the steps to restore everything?", answer: ["Stop any program that writes to the destination", "Find the snapshot ID with burrow list", "Run burrow restore with that ID and a target directory"], evidence: ["Stop any program that writes", "Find the snapshot ID", "that ID and a target directory"]}
- {kind: like, question: "How long does burrow verify take?", answer: "under two minutes", evidence: ["usually finishes in under two minutes"]}
- {kind: like, question: "How long does burrow verify-deep take?", answer: "around an hour per 200 GB", evidence: ["around an hour per 200 GB"]}
- {kind: yesno, question: "Can my laptop and desktop back up to the same repo simultaneously?", answer: "yes", evidence: ["Several machines may write to one repository"]}
- {kind: yesno, question: "Can I get back just one file?", answer: "yes", evidence: ["accepts a single path or a glob"]}
- {kind: yesno, question: "will an interrupted backup resume", answer: "yes", evidence: ["picks up from the last checkpoint"]}
- {kind: yesno, question: "Is it safe to wipe the cache?", answer: "yes", evidence: ["Deleting it is harmless"]}
- {kind: yesno, question: "Do swap files get backed up?", answer: "no", evidence: ["swap files"]}
- {kind: yesno, question: "Can the developers get me back in if I forget my password?", answer: "no", evidence: ["a lost passphrase cannot be recovered"]}
- {kind: yesno, question: "Can I edit documents in a mounted snapshot?", answer: "no", evidence: ["every snapshot as a read-only folder"]}
- {kind: yesno, question: "Can I take a backup during a prune?", answer: "no", evidence: ["backups cannot run while it is going"]}
- {kind: silent, question: "Can I change the passphrase later?", answer: ""}
- {kind: silent, question: "Does a restore preserve extended attributes?", answer: ""}
- {kind: silent, question: "does the sftp backend work through a jump host", answer: ""}
- {kind: silent, question: "Will the timer email me when a run fails?", answer: ""}
- {kind: unanswerable, question: "Which cipher is the repository encrypted with?", answer: ""}
- {kind: unanswerable, question: "What does exit code 2 mean?", answer: ""}
- {kind: unanswerable, question: "How much RAM does a prune use?", answer: ""}
- {kind: unanswerable, question: "When was WebDAV support added?", answer: ""}
