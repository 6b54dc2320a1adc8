-- Format 2.

-- Keys by which rows are found. They are worked out in Go, also for a row that lacks them.
alter table invoices add rough_number text, add rough_order text, add plain_total text;
create index invoices_by_number_key on invoices (rough_number, supplier);
create index invoices_by_order_key on invoices (rough_order, supplier);
create index invoices_by_total_key on invoices (plain_total, supplier);

-- The keys of orders have a table of their own, as in SQLite. The trigger gives each order a row, whoever writes it.
create table order_keys (number text primary key, rough_number text);
create index order_keys_by_rough_number on order_keys (rough_number);
create function add_order_key() returns trigger language plpgsql set search_path from current as $$
begin
    insert into order_keys (number) values (new.number) on conflict do nothing;
    return null;
end $$;
create trigger key_for_order after insert or update of number on orders for each row execute function add_order_key();

-- SQLite needs these beside its real columns. They are here too, so that one query serves both databases.
alter table invoices add unmatched_exact numeric;
alter table invoice_lines add received_exact numeric;

alter table invoices add posted_at timestamptz;

-- Every write updates this row first, which makes writes take turns.
create table write_lock (id integer primary key);
insert into write_lock values (1);
