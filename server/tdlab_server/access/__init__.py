"""Who may call, what a guest may do, and how guests are kept from slowing the owner."""
