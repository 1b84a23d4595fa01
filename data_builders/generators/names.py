"""Given names for generated stories."""

FEMALE_NAMES = """
    Ada Alice Amara Ana Beatrice Carmen Chloe Clara Diana Elena Emma Fatima Fiona Grace Hannah Helen Ines Irene
    Julia Karen Laura Leila Lucy Maya Megan Nadia Nina Olivia Paula Priya Rachel Rosa Ruth Sofia Tara Vera Wendy
    Yasmin Zoe
""".split()
MALE_NAMES = """
    Aaron Adam Ahmed Albert Boris Bruno Carlos Colin David Diego Edgar Ethan Felix George Hassan Henry Hugo Ivan
    Jacob Kevin Leon Louis Marco Martin Nathan Noah Omar Oscar Pablo Peter Ravi Robert Samuel Simon Thomas Victor
    Walter Xavier
""".split()
