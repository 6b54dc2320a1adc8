# ERP version 1: article,days
BEGIN { FS = "," }
{ print $1 " " $2 " days" }
