"""Layouts of stories with propositions."""
