-- Format 2. It only adds, since runs of release 1 go on using these tables with their own SQL.
-- The new columns are null in the rows that such a run writes.

-- Keys by which rows are found. They are worked out in Go, also for a row that lacks them.
alter table invoices add rough_number text;
alter table invoices add rough_order text;
alter table invoices add plain_total text;
create index invoices_by_number_key on invoices (rough_number, supplier);
create index invoices_by_order_key on invoices (rough_order, supplier);
create index invoices_by_total_key on invoices (plain_total, supplier);

-- The keys of orders have a table of their own, since one more column would break a user's
-- "insert into orders values (…)". The triggers give each order a row, whoever writes it.
create table order_keys (number text primary key collate nocase, rough_number text);
create index order_keys_by_rough_number on order_keys (rough_number);
insert into order_keys (number) select number from orders;
create trigger key_for_new_order after insert on orders
begin
    insert into order_keys (number) select new.number where not exists (select 1 from order_keys where number = new.number);
end;
create trigger key_for_renamed_order after update of number on orders
begin
    insert into order_keys (number) select new.number where not exists (select 1 from order_keys where number = new.number);
end;

-- These stand in for the real columns unmatched and received.
alter table invoices add unmatched_exact text;
alter table invoice_lines add received_exact text;

-- The trigger rounds, so it is left to the postings of release 1, which have no posted_at.
alter table invoices add posted_at text;
drop trigger no_posting_for_returned_goods;
create trigger no_posting_for_returned_goods before update of status on invoices
when new.status = 'posted' and new.posted_at is null and not new.credit and exists (
    select 1 from invoice_lines l join received r using (order_number, line)
    where l.invoice = new.id and r.quantity < l.received
      and r.quantity < (select round(total(quantity), 6) from billed b where b.order_number = l.order_number and b.line = l.line))
begin
    select raise(abort, 'goods have gone back since the invoice was checked; run it again');
end;

-- Every write updates this row first, which makes writes take turns.
create table write_lock (id integer primary key);
insert into write_lock values (1);
