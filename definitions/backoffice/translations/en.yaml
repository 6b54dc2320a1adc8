# Where a name or a finding needs more than its own words.

iban: IBAN
buyer_vat_id: Buyer's VAT id
seller_vat_id: Seller's VAT id
message.field_needed: "To post it, fill in “{field:name}”."
