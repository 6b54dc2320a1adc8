-- Format 8: the register is searched in these indexes, since the rows of invoices are long.

create index register_of_invoices on invoices (issue_date, run, status, supplier, number, named_order, total, due, payment, export);
create index register_of_arrivals on arrivals (day, run);
