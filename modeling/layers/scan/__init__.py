"""The fast ways to run the recurrence of `MageGru`. Each is tested against `mage_gru.plain_scan`."""
