jerboa_add_folders(*)
