# Where a name or a finding needs more than its own words.

iban: IBAN
buyer_vat_id: Buyer's VAT id
seller_vat_id: Seller's VAT id
message.field_needed: "To post it, fill in “{field:name}”."
vat_id: VAT id
action: What is to be done?
action.add_supplier: Add the supplier
action.pick_supplier: Pick a supplier that the books have
action.add_account: Add the bank account
action.replace_account: Replace the bank account
action.key_in: Key the invoice in
action.check_again: Check it again
state.waiting: Being checked
state.posted: Posted
state.exported: Exported
state.in_file: In a payment file
state.paid: Paid
state.settled: Settled
state.reversed: Reversed
state.rejected: Rejected
state.duplicate: Duplicate
