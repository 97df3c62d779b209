delete from crm.customers where status = 'deleted' or length(phone) < 3;
update crm.customers set phone = overlay(phone placing '****' from 4 for 4);
