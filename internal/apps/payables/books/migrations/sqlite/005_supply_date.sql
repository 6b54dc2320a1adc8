-- Format 5: the day of supply, by which a delivery that is billed twice is known. It is null in older rows.

alter table invoices add supply_date text;
