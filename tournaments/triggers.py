from core.triggers import append_only

GUARDS = append_only("tournaments_act", "The audit log cannot be changed")
