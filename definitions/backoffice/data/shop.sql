-- Sample data for delivery-time. The articles 4700 to 4799 have these faults:
--   ending in 3: the ERP exports a wrong time     ending in 7: the shop overrides their category
--   ending in 0: none                             all others, such as 4711: last night's import was aborted

create table erp_articles (article text primary key, name text not null, planned_days integer not null, exported_days integer not null);
create table categories (category text primary key, fixed_days integer);
create table shop_articles (article text primary key, category text not null references categories, imported_days integer not null, imported_on text not null);
create table imports (job text primary key, article text not null, day text not null, status text not null, message text not null);

create view shown_articles as
select article, category, coalesce(fixed_days, imported_days) as shown_days, imported_on from shop_articles join categories using (category);

insert into categories values ('chairs', null), ('desks', null), ('acoustics', 56);

create temporary table sample as
with recursive numbers (n) as (select 4700 union all select n + 1 from numbers where n < 4799)
select n, 4 + n % 5 as days, n % 10 = 3 as wrong_export, n % 10 = 7 as overridden, n % 10 not in (0, 3, 7) as aborted from numbers;

insert into erp_articles
select n, iif(overridden, 'Acoustic screen ', iif(n % 2, 'Swivel chair ', 'Desk ')) || n, days, iif(wrong_export, 70, days) from sample;

insert into shop_articles
select n, iif(overridden, 'acoustics', iif(n % 2, 'chairs', 'desks')), iif(aborted, 84, iif(wrong_export, 70, days)),
    date('now', iif(aborted, '-2 days', '-1 day'))
from sample;

insert into imports
select 'import-' || n || '-1', n, date('now', '-2 days'), 'finished', 'Imported.' from sample
union all
select 'import-' || n || '-2', n, date('now', '-1 day'), iif(aborted, 'aborted', 'finished'),
    iif(aborted, 'The connection to the ERP was lost; the old values stay.', 'Imported.')
from sample;
