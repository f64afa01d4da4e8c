#include "read/format.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

static const gg_format FORMATS[] = {
    {"cif", gg_list_cif, &gg_cif_splitter},
    {"mmcif", gg_list_cif, &gg_cif_splitter},
    {"cssr", gg_list_cssr, NULL},
    {"xyz", gg_list_xyz, &gg_xyz_splitter},
    {"extxyz", gg_list_xyz, &gg_xyz_splitter},
    {"pdb", gg_list_pdb, &gg_pdb_splitter},
    {"ent", gg_list_pdb, &gg_pdb_splitter},
    {"vasp", gg_list_poscar, NULL},
    {"poscar", gg_list_poscar, NULL},
    {"xdatcar", gg_list_poscar, &gg_xdatcar_splitter},
    {"data", gg_list_lammps_data, NULL},
    {"lmp", gg_list_lammps_data, NULL},
    {"lammpstrj", gg_list_lammps_dump, &gg_lammps_dump_splitter},
    {"dump", gg_list_lammps_dump, &gg_lammps_dump_splitter},
    {"json", gg_list_json, NULL},
};

#define FORMAT_NAMES "cif, cssr, xyz, pdb, poscar, xdatcar, data, dump or json"

/* Formats that are not read, with a command that converts each. The input's name goes between
 * `before` and `after`. ASE would drop the symmetry of a SHELX file, and Open Babel the cell of a
 * MOL2 file. */
static const struct {
    const char *extensions, *converter, *before, *after;
} UNREAD[] = {
    {"arc,car,cell,cfg,cube,g96,gen,gro,pwi,struct,traj,xsd,xsf", "ASE", "ase convert ",
     " out.cif"},
    {"res,ins", "cctbx", "iotbx.shelx.as_cif ", ""},
    {"mol2", "ParmEd", "python -c \"import parmed; parmed.load_file('",
     "', structure=True).save('out.pdb')\""},
    {"cml", "Open Babel", "obabel ", " -O out.cif"},
};

static const gg_format *format_named(const char *name)
{
    for (size_t i = 0; i < GG_COUNT(FORMATS); i++)
        if (strcasecmp(name, FORMATS[i].name) == 0)
            return &FORMATS[i];
    return NULL;
}

/* The end of a path, under any .gz. */
typedef struct {
    char extension[16]; /* without its dot; empty if there is none */
    size_t dot, end;    /* offsets in the path */
} ending;

static ending ending_of(const char *path)
{
    const char *name = gg_path_name(path), *last = gg_path_extension(path);
    const char *end = strcasecmp(last, ".gz") == 0 ? last : last + strlen(last);
    const char *dot = memrchr(name, '.', (size_t)(end - name));
    dot = dot && dot > name ? dot : end;
    ending found = {.dot = (size_t)(dot - path), .end = (size_t)(end - path)};
    if (dot < end)
        snprintf(found.extension, sizeof found.extension, "%.*s", (int)(end - dot - 1), dot + 1);
    return found;
}

static const gg_format *format_of_path(const char *path)
{
    const char *name = gg_path_name(path);
    const gg_format *found = format_named(ending_of(path).extension);
    if (!found && (strcasestr(name, "POSCAR") || strcasestr(name, "CONTCAR")))
        return format_named("poscar");
    return !found && strcasestr(name, "XDATCAR") ? format_named("xdatcar") : found;
}

const char *gg_format_of(const char *path, size_t *stem_end)
{
    const ending last = ending_of(path);
    const gg_format *found = format_of_path(path);
    *stem_end = format_named(last.extension) ? last.dot : last.end;
    return found ? found->name : NULL;
}

gridgen_status gg_format_find(const char *path, const char *name, const gg_format **format,
                              gridgen_error *err)
{
    *format = name ? format_named(name) : format_of_path(path);
    if (*format)
        return GRIDGEN_OK;
    char extension[sizeof(ending){0}.extension];
    snprintf(extension, sizeof extension, "%s", name ? name : ending_of(path).extension);
    for (char *c = extension; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    for (size_t i = 0; i < GG_COUNT(UNREAD); i++)
        if (*extension && gg_text_lists(UNREAD[i].extensions, extension))
            return gg_bad_input(
                err, "gridgen does not read .%s files; convert it with %s, as in: %sin.%s%s",
                extension, UNREAD[i].converter, UNREAD[i].before, extension, UNREAD[i].after);
    if (name)
        return gg_bad_input(err, "the `format` %.40s is not known; use " FORMAT_NAMES, name);
    return gg_bad_input(err, "%s its format; give `format` as " FORMAT_NAMES,
                        gg_is_standard_input(path) ? "no name tells" : "its name does not tell");
}
