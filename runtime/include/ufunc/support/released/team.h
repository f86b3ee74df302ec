/* For the sources that release 0.1.0 emitted, whose teams are at most a thread block. */
#ifndef UFUNC_SUPPORT_RELEASED_TEAM_H
#define UFUNC_SUPPORT_RELEASED_TEAM_H

#define uf_team_share(team, trips) uf_team_turns(uf_team_rank(team), team, trips)
#define uf_team_warps(team) ((team) / UF_WARP)

#endif
