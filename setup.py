from pathlib import Path

from setuptools import find_packages, setup

FOLDERS = ["modeling", "data_builders", "metrics", "workflows", "recipes"]
PACKAGES = [f"edgewise.{folder}" for folder in FOLDERS]
for folder in FOLDERS:
    PACKAGES += [f"edgewise.{folder}.{subpackage}" for subpackage in find_packages(folder)]
SERVING = ["gradio[mcp]>=6.34.0"]  # It needs a newer huggingface_hub than our oldest, so it is no test tool.
TEST_TOOLS = [
    "hypothesis",
    "markdown-it-py",
    "matplotlib",
    "pytest",
    "pytest-xdist",
    "spacy",
    "triton; sys_platform == 'linux'",
]

setup(
    name="edgewise",
    version="0.1.0",
    description="Readers for transformers that use the structure of a text and show their evidence",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=PACKAGES,
    package_dir={f"edgewise.{folder}": folder for folder in FOLDERS},
    package_data={
        "": ["py.typed"],
        "edgewise.modeling": ["ready_made/*/*"],
        "edgewise.modeling.text.linker": ["*.safetensors"],
        "edgewise.recipes": ["*.yaml"],
        "edgewise.workflows.hub": ["templates/*"],
        "edgewise.workflows.report": ["templates/*"],
        "edgewise.workflows.serving": ["sample/*"],
    },
    # `make test-oldest` runs the tests on exactly these lower bounds.
    install_requires=[
        "accelerate>=1.7.0",  # Before it, a resumed epoch came in the order of the first.
        "backports.zstd>=1.0.0; python_version < '3.14'",
        "datasets>=4.0.0",
        "docutils>=0.21.2",
        "evaluate>=0.4.6",
        "filelock>=3.13.1",
        "huggingface_hub>=1.10.0",
        "jinja2>=3.1.4",
        "liteparse>=2.21.1",
        "lxml>=5.0.0",
        "nltk>=3.9.1",
        "numba>=0.60.0",
        "numpy>=2.0.2",
        "openpyxl>=3.1.5,<3.2",  # Sheets are read with its private streaming parser.
        "packaging>=23.2",
        "pandas>=2.2.2",
        "pathspec>=1.0.0",
        "peft>=0.18.0",
        "py3langid>=0.4.0",
        "pyarrow>=18.1.0",
        "pypdfium2>=5.0.0",
        "pyromark>=0.10.3",
        "pyspellchecker>=0.8.1,<0.10",  # Only its file of English words is used.
        "python-docx>=1.2.0",
        "python-pptx>=1.0.2",
        "pyyaml>=6.0.1",
        "regex>=2025.10.22",
        "safetensors>=0.8.0",
        "scipy>=1.15.0",
        "sentencex>=1.0.32",
        "tantivy>=0.26.0",
        "torch>=2.11.0",
        "tqdm>=4.66.3",
        "transformers>=5.15.0",
        "turbohtml>=1.17.5",
        "xlfmt==0.1.0",  # It names no author or repository, so each release is read before it is taken.
    ],
    extras_require={
        "serve": SERVING,
        "spacy": ["spacy>=3.8.7"],
        "test": TEST_TOOLS,
        "dev": [
            *SERVING,
            *TEST_TOOLS,
            "build",
            "mkdocs",
            "mkdocstrings-python",
            "mypy",
            "playwright",
            "psutil",
            "ruff",
            "types-docutils",
            "types-PyYAML",
        ],
    },
    entry_points={"console_scripts": ["edgewise = edgewise.workflows.cli:main"]},
)
