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

# Corrections and the month's end
books.recode: The new bookings
books.reverse: The reversal
books.close_period: Close a month
datev: DATEV batch
of: Of invoice
period: Month
state.reversal: Reversal
message.not_in_list: "The list for “{field:name}” does not have {code}."
message.reversed_in_open_period: "Its month is closed, so the reversal is booked on {day:date}."

# Payments and statements
books.make_payment_file: The payment file
books.withdraw_payment_file: Withdraw a payment file
books.mark_payment: Change the payment of an invoice
books.cut_over: Mark older invoices as paid
books.assign_bank_line: Book a bank line
books.payable: A supplier's invoice
books.open_item: One of our invoices
bic: BIC
discount_percent: Discount %
mark: Mark as
supplier_id: Supplier no.
reason.blocked: The invoice is blocked
reason.supplier_blocked: The supplier is blocked
reason.being_corrected: A correction of it waits for a decision
reason.original_unconfirmed: It belongs to an older invoice that may be paid
reason.prepaid: It was paid in advance
reason.cancelled: It is cancelled
reason.direct_debit: The supplier collects it
reason.other_means: It is not paid by transfer
reason.other_payee: It names another payee
reason.other_currency: It is not in euros
reason.no_account: The master data has no SEPA account
reason.credits_exceed: Credits cover all that is due
payment.unconfirmed: May have been paid elsewhere
payment.open: Unpaid
payment.in_file: In a payment file
payment.paid: Paid
payment.settled: Nothing to pay
mark.blocked: Blocked
mark.unblocked: No longer blocked
mark.paid: Paid elsewhere
mark.unpaid: Unpaid
is_for.supplier_invoices: Invoices of a supplier
is_for.our_invoices: Our invoices
is_for.payment_file: A payment file
is_for.returned_payment: A payment that has come back
is_for.other: Something else, such as a fee or wages
difference.discount: A cash discount
difference.still_open: It stays open
difference.other: Something else, such as a fee
