"""What the linker knows of English words beyond its trained weights. All are folded, and nouns are singular."""

from ..words import word_set

MALE = "male"
FEMALE = "female"
NEUTER = "neuter"
PLURAL = "plural"

MALE_NOUNS = word_set("""
    man boy gentleman lad guy fellow chap father dad daddy papa son brother uncle nephew husband grandfather grandpa
    grandson stepfather stepson godfather boyfriend bridegroom groom widower bachelor king prince duke earl baron lord
    emperor sultan tsar count knight squire master sir monk friar abbot priest pope vicar rector bishop parson butler
    waiter landlord hero wizard headmaster schoolmaster postman policeman fisherman salesman businessman chairman
    clergyman coachman footman huntsman nobleman workman craftsman fireman foreman horseman schoolboy
""")
FEMALE_NOUNS = word_set("""
    woman girl lady lass mother mom mum mummy mommy mama mamma daughter sister aunt auntie niece wife grandmother
    grandma granny granddaughter stepmother stepdaughter godmother girlfriend bride widow spinster queen princess
    duchess countess baroness empress mistress madam dame maid maiden damsel nun abbess governess actress waitress
    hostess landlady heroine witch goddess headmistress seamstress housewife midwife policewoman businesswoman
    chairwoman saleswoman schoolgirl ballerina matron
""")
PERSON_NOUNS = MALE_NOUNS | FEMALE_NOUNS | word_set("""
    person child baby infant toddler kid teenager youth adult parent cousin sibling twin spouse relative orphan heir
    friend neighbour neighbor stranger guest host visitor companion colleague partner rival enemy lover owner tenant
    customer client passenger tourist traveller traveler resident citizen villager peasant servant slave prisoner
    victim witness suspect thief robber burglar beggar giant dwarf fairy elf ogre ghost angel devil god creature
    doctor nurse surgeon dentist vet patient medic paramedic physician pharmacist therapist teacher tutor pupil student
    professor lecturer principal dean scholar scientist chemist engineer architect mechanic technician electrician
    plumber carpenter mason builder painter smith blacksmith tailor cobbler weaver potter miller baker butcher grocer
    cook chef barber florist farmer gardener shepherd hunter sailor pilot driver conductor porter courier messenger
    clerk cashier merchant trader shopkeeper innkeeper keeper banker accountant lawyer attorney judge magistrate
    manager boss director president secretary assistant apprentice intern employee worker labourer agent officer
    official minister mayor governor senator ambassador chief leader captain colonel major general admiral lieutenant
    sergeant soldier guard sentry sheriff constable detective inspector spy author writer poet novelist editor reporter
    journalist critic artist actor singer dancer musician composer photographer producer player athlete coach referee
    champion winner librarian receptionist janitor cleaner housekeeper nanny guide volunteer expert member candidate
    politician preacher chaplain steward warden ranger scout deputy delegate attendant consultant analyst bride maker
    roommate classmate teammate acquaintance individual narrator reader speaker fool hermit pirate captive
""")  # fmt: skip
ROLES_IN_CHATS = word_set("user system human bot chatbot caller operator admin moderator interviewer buyer seller")
# These open a line before a colon as a speaker does, and are nobody.
FIELD_LABELS = word_set("""
    note notes update status subject re fwd cc date time title summary description comment comments edit ps nb todo
    tip hint example reason cause impact result resolution action decision priority severity details question answer
    error warning warn info debug trace fatal critical alert exception output input step steps problem issue fix
    monday tuesday wednesday thursday friday saturday sunday morning afternoon evening night day entry log
    january february march july september october november december
""")
ANIMAL_NOUNS = word_set("""
    animal beast pet dog puppy cat kitten horse pony mare stallion donkey mule cow bull ox calf pig sheep lamb goat
    rabbit hare mouse rat squirrel fox wolf bear lion tiger deer elephant monkey bird hen rooster cock duck goose swan
    owl crow raven eagle sparrow parrot frog toad snake turtle tortoise fish whale dragon spider bee ant
""")
PLACE_NOUNS = word_set("town city village hamlet port place country island suburb region capital resort river lake")
FIRM_NOUNS = word_set("company firm business bank charity manufacturer retailer agency startup")
# These end as "cooper", "chemist" and "servant" do, and are things.
THINGS_LIKE_PERSONS = word_set("""
    letter water paper door floor ladder dinner supper hammer mirror river tower flower corner chamber computer printer
    number order answer matter weather winter summer butter beer cider pepper cucumber finger shoulder feather leather
    silver copper timber powder thunder shower drawer counter container folder poster sweater trailer heater boiler
    freezer cooker toaster charger server meter chapter border quarter shelter cover layer banner barrier carrier
    slipper saucer platter dagger lighter mower scooter helicopter newspaper anger laughter danger power manner prayer
    error motor tractor razor anchor corridor elevator radiator refrigerator monitor color harbor parlor armor favor
    plant restaurant tent present document apartment department monument instrument ornament moment agreement payment
    government statement equipment treatment experiment basement pavement garment accident event comment current scent
    tree coffee knee fee committee list fist wrist mist dress address mess business darkness process success illness
""")
# "They" may stand for these in the singular.
COLLECTIVE_NOUNS = word_set("""
    family couple pair team crew staff crowd band group party army police company firm council committee jury class
""")
# "The way" and "the time" seldom mean the same way and time again.
UNSPECIFIC_NOUNS = word_set("""
    time moment instant minute hour day night morning afternoon evening week month year way fact matter thing rest end
    kind sort course case point part side reason sake first last other same whole least most contrary present past
    left right
""")

MALE_TITLES = word_set("""
    mr mr. mister sir lord king prince duke earl count baron emperor father brother uncle master monsieur herr signor
    don papa grandpa grandfather pope
""")
MARRIED_TITLES = word_set("mrs mrs. madame frau signora widow")
FEMALE_TITLES = MARRIED_TITLES | word_set("""
    ms ms. miss lady dame madam mademoiselle queen princess duchess countess baroness empress mother sister aunt
    auntie mistress grandma grandmother granny
""")  # fmt: skip
TITLES = MALE_TITLES | FEMALE_TITLES | word_set("""
    dr dr. doctor prof prof. professor captain capt colonel major general admiral commander lieutenant sergeant corporal
    officer constable inspector detective sheriff agent judge justice president senator governor mayor minister
    chancellor secretary ambassador councillor chief coach nurse reverend rev pastor bishop rabbi imam dean principal
    director chef farmer cousin squire
""")  # fmt: skip
NAME_PARTICLES = word_set("de del della di da du la le van von der den bin al y - &")
NAME_SUFFIXES = word_set("jr sr ii iii iv")

ORGANISATION_WORDS = word_set("""
    inc ltd llc plc gmbh co corp corporation company group holdings industries enterprises partners associates sons
    brothers bank trust fund capital insurance shipping freight logistics airlines airways railway motors systems
    technologies software labs laboratories media press records studios foods bakery brewery university college school
    academy institute hospital clinic museum library society association foundation union party council committee
    commission department ministry agency club team league army navy orchestra theatre theater hotel inn times
""")
PLACE_OPENERS = word_set("north south east west upper lower new port fort mount lake cape isle san santa los las")
PLACE_CLOSERS = word_set("""
    city town village county state states province kingdom republic island islands river creek bay sea ocean valley
    mountain mountains forest street road avenue square bridge harbour harbor station airport castle palace abbey manor
    house farm park falls springs heights
""")
PLACE_ENDINGS = (
    "mere", "ford", "wick", "wich", "bury", "burg", "burgh", "borough", "ville", "stead", "haven", "mouth", "land",
    "field", "port", "dale", "shire", "holm", "ham", "ton", "chester", "pool", "bridge", "moor", "stan", "vale", "gate",
)  # fmt: skip
WEEKDAYS_AND_FEASTS = word_set("monday tuesday wednesday thursday friday saturday sunday christmas easter")

MALE_NAMES = word_set("""
    aaron adam ahmed alan albert alberto alexander alfred ali andre andrew andy anthony antoine anton antonio arjun
    arthur barry ben benjamin bernard bernhard bill billy bob bobby brad brian bruce bruno carl carlos charles charlie
    christian christopher colin craig dan daniel danny dave david dennis derek dick diego dmitri donald douglas duncan
    dylan ed eddie edgar edmund edward eli emil eric erik ernest ethan eugene felix fernando francis francisco frank
    fred frederick gabriel gary geoffrey george gerald gilbert giovanni gordon graham greg gregory hans harold harry
    hassan henri henry herbert hiroshi howard hugh hugo ian ibrahim igor isaac ivan jack jacob jacques jake james jason
    javier jeff jeffrey jeremy jerry jim jimmy joe joel johann john johnny jon jonas jonathan jorge jose josé joseph
    josh joshua juan julian julius justin karl keith ken kenji kenneth kevin kofi kyle larry lars lawrence leo leon
    leonard lewis liam louis luca lucas luis luke malcolm manuel marco marcus marek mario mark martin mateo matt matthew
    maurice max michael miguel mike mohammed muhammad nathan neil nicholas nick nigel noah norman oliver omar oscar otto
    owen pablo patrick paul pedro pete peter phil philip pierre rafael rahul raj ralph ravi ray raymond richard rick rob
    robert roberto roger ron ronald roy russell ryan samuel scott sean sebastian sergei simon stanley stefan stephen
    steve steven stuart ted theo theodore thomas tim timothy toby todd tom tomas tommy tony victor vincent vladimir
    walter wayne will william yusuf
""")
FEMALE_NAMES = word_set("""
    abigail ada agnes aisha alice alison amanda amelia amy ana angela ann anna anne annie audrey barbara beatrice bella
    beth betty bridget carmen carol caroline catherine charlotte chloe christine claire clara cynthia daisy deborah
    diana diane donna dora dorothy edith eleanor elena eliza elizabeth ella ellen elsa emily emma erin esther ethel eva
    eve evelyn fanny fatima fiona florence frances gertrude gloria grace greta gwen hana hannah harriet hazel heather
    heidi helen holly ines ingrid irene iris isabel isabella ivy jane janet jennifer jenny jessica jill joan joanna
    josephine joyce judith judy julia julie juliet karen kate katherine kathleen katie laura lauren leah leila lena lily
    linda lisa liz lois louise lucia lucy lydia mabel madeleine maggie margaret maria marian marie marion martha mary
    maya meg megan mei melissa mia michelle mira miriam molly monica nadia nancy naomi natalie nicole nina nora olga
    olivia pam pamela patricia paula peggy penny phoebe polly priya rachel rebecca rita rosa rose ruby ruth sally
    samantha sandra sara sarah sharon sofia sophia sophie stella stephanie sue susan sylvia teresa tina valerie vera
    victoria violet virginia wendy winona yuki zoe
""")
FIRST_NAMES = MALE_NAMES | FEMALE_NAMES
FEMALE_NAME_ENDINGS = ("a", "ine", "ette", "elle", "ile", "een", "lyn", "beth")

DIRECTIONS = word_set("north south east west")
POSSESSIVE_PRONOUNS = word_set("my your his her its our their thy")
OBJECT_PRONOUNS = word_set("him her it them")
DEFINITE_DETERMINERS = word_set("the this that these those")
INDEFINITE_DETERMINERS = word_set("a an another some any no each every")
FORMS_OF_BE = word_set("am is are was were be been being 's 're 'm")
SPEECH_VERBS = word_set("""
    said say says asked ask asks replied replies answered answers whispered whispers cried cries shouted shouts called
    calls muttered mutters murmured added adds continued exclaimed remarked returned observed demanded snapped yelled
    thought told tells inquired enquired explained explains repeated insisted admitted agreed begged pleaded sighed
    laughed groaned growled grumbled declared announced suggested protested interrupted began responded retorted wrote
    warned promised screamed sobbed gasped urged complained rejoined resumed
""")
# After "it" and a form of "be", these show that "it" stands for nothing.
WEATHER_AND_TIME = word_set("""
    raining snowing hailing drizzling pouring freezing thundering rained snowed rains snows drizzled hailed sunny cloudy
    windy foggy rainy stormy dark late early time noon midnight dawn dusk morning evening night daylight winter summer
    spring autumn o'clock
""")
