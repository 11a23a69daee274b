"""Label tables as clinics, REDCap and Qualtrics keep them."""
