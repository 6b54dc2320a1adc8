-- Format 2.

-- Keys by which rows are found. They are worked out in Go, also for a row that lacks them.
alter table orders add rough_number text;
alter table invoices add rough_number text, add rough_order text, add plain_total text;
create index orders_by_rough_number on orders (rough_number);
create index invoices_by_number_key on invoices (rough_number, supplier);
create index invoices_by_order_key on invoices (rough_order, supplier);
create index invoices_by_total_key on invoices (plain_total, supplier);

-- SQLite needs these beside its real columns. They are here too, so that one query serves both databases.
alter table invoices add unmatched_exact numeric;
alter table invoice_lines add received_exact numeric;

alter table invoices add posted_at timestamptz;

-- Every write updates this row first, which makes writes take turns.
create table write_lock (id integer primary key);
insert into write_lock values (1);
